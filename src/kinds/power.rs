//! Once taken, the guy has a move for good, through deaths too.

use glam::{Vec2, vec2};

use super::emblem;
use crate::engine::Rect;
use crate::rules::{
    Aid, Burst, Cue, Entity, Horizon, Hue, Kind, MAX_AIR_MOVES, Mail, Mode, Note, Part, Pen, Placement, Power, Problem,
    Scene, TILE, tiles,
};

const PARAMETERS: &[&str] = &["air_jumps", "dash", "dashes", "wall_jump", "jump_height", "ability"];
/// The emblem of an ability that isn't built in.
const STAR: &[&str] = &["..#..", "#####", ".###.", ".#.#.", "#...#"];
#[rustfmt::skip]
const FANFARE: Cue = Cue::new("power", &[
    Note::reed(392, 392, 300).loud(13), Note::reed(523, 523, 300).after(80).loud(13),
    Note::reed(784, 784, 500).after(160).loud(13), Note::sine(262, 1568, 550).loud(18),
]).with(Burst::sparks(Hue::Accent, 30, 42).weight(0)).jolt(40);

pub fn kind() -> Kind {
    Kind::new("power", PARAMETERS, |place| {
        let (power, name) = read(place)?;
        let update = move |it: Entity, scene: &mut Scene| {
            if it.mode == Mode::TAKEN || !scene.guy_touches(it.body()) {
                return it;
            }
            scene.post_to_guy(Mail::grant(power));
            it.begin(Mode::TAKEN, scene.now())
        };
        let held = name.clone();
        Ok(Part::new(place.floating([0.875, 0.875]), update, move |it, pen| draw(it, power, &name, pen))
            .asleep()
            .aid(Aid::Grant(power))
            .harmless()
            .meets_only_the_guy()
            .mode_horizon(|_| Horizon::Until(0))
            .outlasts_death(|_| true)
            .points(Mode::TAKEN, 500)
            .cue_on(Mode::TAKEN, FANFARE)
            .hud(move |_, pen| pen.badge(&format!("+ {held}"), pen.palette.accent))
            .glow(|it| if it.mode == Mode::TAKEN { 0 } else { 3 * TILE }))
    })
}

/// What it gives, and what that is called.
fn read(place: &Placement) -> Result<(Power, String), Problem> {
    let ability = place.text("ability", "")?;
    let mut power = match ability.to_lowercase().as_str() {
        "" => Power::default(),
        "dash" | "wall_jump" | "air_jumps" => {
            return Err(place.problem("ability", &format!("can't be `{ability}`, which is a parameter of its own")));
        }
        name => {
            place.ability(name).ok_or_else(|| place.problem("ability", "must name one of this program's abilities"))?
        }
    };
    power.air_jumps = place.count("air_jumps", 0, 0..=MAX_AIR_MOVES)?;
    power.dashes = place.count("dashes", place.flag("dash", false)?.into(), 0..=MAX_AIR_MOVES)?;
    power.wall_jump = place.flag("wall_jump", false)?;
    power.jump_height = place.length("jump_height", 0.0, 0.25..=64.0)?;

    let counted = |count: u32, one: &str, many: &str| {
        (count > 0).then(|| if count == 1 { one.into() } else { format!("{count} {many}") })
    };
    let names = [
        counted(power.air_jumps, "double jump", "air jumps"),
        counted(power.dashes, "dash", "dashes"),
        power.wall_jump.then(|| "wall jump".into()),
        (power.jump_height > 0).then(|| format!("{}-tile jump", (tiles(power.jump_height) * 100.0).round() / 100.0)),
        (!ability.is_empty()).then(|| ability.replace('_', " ")),
    ];
    match names.into_iter().flatten().collect::<Vec<String>>().join(", ") {
        name if name.is_empty() => Err(Problem::new(format!("a power must give something: {}", PARAMETERS.join(", ")))),
        name => Ok((power, name)),
    }
}

/// A glowing badge with the emblem of each of its moves in turn. It says its name when he is near.
fn draw(it: &Entity, power: Power, name: &str, pen: &mut Pen) {
    let (centre, palette) = (pen.body(it).centre() + Vec2::Y * (pen.clock() * 3.0).sin() * 1.5, pen.palette);
    if it.mode == Mode::TAKEN {
        let is_later =
            |other: &Entity| other.mode == Mode::TAKEN && pen.state.age(other.since) < pen.state.age(it.since);
        return if pen.age(it.since) < 2.0 && !pen.state.of_kind("power").any(is_later) {
            pen.say(&format!("You have: {name}"), None)
        };
    }
    let (badge, halo) = (Rect::around(centre, Vec2::splat(16.0)), (pen.clock() * 0.8).fract());
    pen.outline(badge.grown(6.0 * halo), 1.0, palette.accent.faded(0.6 * (1.0 - halo)));
    pen.fill(badge, palette.ground);
    pen.outline(badge, 1.0, palette.accent);
    let emblems: [(bool, &[&str]); 4] = [
        (power.dashes > 0, &["..#..", "...#.", "#####", "...#.", "..#.."]),
        (power.air_jumps > 0, &["..#..", ".###.", "#####", "..#..", ".###.", "#####"]),
        (power.wall_jump, &["#.###", "#..##", "#.#.#", "##...", "#...."]),
        (power.jump_height > 0, &["..#..", ".###.", "#####", "..#..", "..#.."]),
    ];
    let given: Vec<_> = emblems.into_iter().filter_map(|(is_given, rows)| is_given.then_some(rows)).collect();
    let rows = given.get(pen.clock() as usize % given.len().max(1)).unwrap_or(&STAR);
    emblem::draw(rows, centre, 2.0, palette.guy, pen);
    // Of several side by side, only the nearest is named.
    let guy = pen.state.guy().body();
    let distance = |power: &Entity| ((power.body().centre() - guy.centre()).abs().element_sum(), power.id);
    let is_nearer = |other: &Entity| other.mode != Mode::TAKEN && distance(other) < distance(it);
    if guy.overlaps(it.body().grown(glam::IVec2::splat(4 * TILE))) && !pen.state.of_kind("power").any(is_nearer) {
        pen.say(name, Some(centre - vec2(0.0, 18.0)));
    }
}
