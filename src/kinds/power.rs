//! A power: a pick-up that gives the player a move for the rest of the level, even after a death.

use glam::{IVec2, Vec2, vec2};

use super::abilities::{SHOT, SWORD};
use super::icon;
use crate::engine::Rect;
use crate::rules::{
    Aid, Burst, Cue, Entity, Horizon, Hue, Kind, MAX_AIR_MOVES, Mail, Mode, Note, Part, Pen, Placement, Power, Problem,
    Scene, TILE, tiles,
};

const PARAMETERS: &[&str] = &["air_jumps", "dash", "dashes", "wall_jump", "jump_height", "attack", "ability"];

const DASH_ICON: &[&str] = &["..#..", "...#.", "#####", "...#.", "..#.."];
const AIR_JUMP_ICON: &[&str] = &["..#..", ".###.", "#####", "..#..", ".###.", "#####"];
const WALL_JUMP_ICON: &[&str] = &["#.###", "#..##", "#.#.#", "##...", "#...."];
const HIGH_JUMP_ICON: &[&str] = &["..#..", ".###.", "#####", "..#..", "..#.."];
/// The icon of any other ability.
const STAR_ICON: &[&str] = &["..#..", "#####", ".###.", ".#.#.", "#...#"];

/// How long "You have: ..." is shown after a power is collected.
const ANNOUNCEMENT_SECONDS: f32 = 2.0;
/// How near the player must be for a power to show its label.
const LABEL_DISTANCE: IVec2 = IVec2::splat(4 * TILE);

#[rustfmt::skip]
const FANFARE: Cue = Cue::new("power", &[
    Note::reed(392, 392, 300).loud(13), Note::reed(523, 523, 300).after(80).loud(13),
    Note::reed(784, 784, 500).after(160).loud(13), Note::sine(262, 1568, 550).loud(18),
]).with(Burst::sparks(Hue::Accent, 30, 42).weight(0)).jolt(40);

/// What is wrong with the parameters of a power.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PowerError {
    /// No parameter gives the player anything.
    GivesNothing {
        /// The parameters that could.
        parameters: &'static [&'static str],
    },
    /// `ability` names a built-in move that has a parameter of its own.
    AbilityHasOwnParameter {
        /// The name that was typed.
        ability: String,
    },
    /// `ability` names no ability of this program.
    UnknownAbility,
}

/// Returns the `power` kind.
pub fn kind() -> Kind {
    Kind::new("power", PARAMETERS, build_power)
        .describe("Gives the player a move, such as the dash, for the rest of the level.")
        .help("air_jumps", "Gives this many jumps in the air.")
        .help("dash", "Gives the dash.")
        .help("dashes", "Gives the dash, with this many uses before landing.")
        .help("wall_jump", "Gives the wall slide and the wall jump.")
        .help("jump_height", "Raises the jump to this height.")
        .help("attack", "Gives the sword or the shot.")
        .help("ability", "Gives the ability with this name, such as one that was added in Rust.")
}

/// Builds a power, a pick-up that gives the player a move such as the dash for the rest of the level. Fails if its
/// parameters give nothing.
fn build_power(place: &Placement) -> Result<Part, Problem> {
    let ability_name = place.text("ability", "")?;
    let attack = place.choice("attack", "", &[SWORD, SHOT])?;
    let power = read_power(place, &ability_name)?.union(place.ability(attack).unwrap_or_default());
    let label = label_of(power, [attack, &ability_name]);
    if label.is_empty() {
        return Err(Problem::new(PowerError::GivesNothing { parameters: PARAMETERS }));
    }
    let badge = format!("+ {label}");
    let update = move |pickup: Entity, scene: &mut Scene| {
        if pickup.mode == Mode::TAKEN || !scene.guy_touches(pickup.body()) {
            return pickup;
        }
        scene.post_to_guy(Mail::grant(power));
        pickup.begin(Mode::TAKEN, scene.now())
    };
    Ok(Part::new(place.floating([0.875, 0.875]), update, move |pickup, pen| draw_power(pickup, power, &label, pen))
        .asleep()
        .aid(Aid::Grant(power))
        .harmless()
        .meets_only_the_guy()
        .mode_horizon(|_| Horizon::Until(0))
        .outlasts_death(|_| true)
        .points(Mode::TAKEN, 500)
        .cue_on(Mode::TAKEN, FANFARE)
        .hud(move |_, pen| pen.badge(&badge, pen.palette.accent))
        .glow(|pickup| if pickup.mode == Mode::TAKEN { 0 } else { 3 * TILE }))
}

/// Reads the moves that a power gives from its parameters. `ability_name` is its `ability` parameter, or is empty.
fn read_power(place: &Placement, ability_name: &str) -> Result<Power, Problem> {
    let mut power = match ability_name.to_lowercase().as_str() {
        "" => Power::default(),
        "dash" | "wall_jump" | "air_jumps" => {
            return Err(place.reject("ability", PowerError::AbilityHasOwnParameter { ability: ability_name.into() }));
        }
        name => place.ability(name).ok_or_else(|| place.reject("ability", PowerError::UnknownAbility))?,
    };
    power.air_jumps = place.count("air_jumps", 0, 0..=MAX_AIR_MOVES)?;
    let default_dashes = u32::from(place.flag("dash", false)?);
    power.dashes = place.count("dashes", default_dashes, 0..=MAX_AIR_MOVES)?;
    power.wall_jump = place.flag("wall_jump", false)?;
    power.jump_height = place.optional_length("jump_height", 0.25..=64.0)?.unwrap_or(0);
    Ok(power)
}

/// Returns the words that the player sees for a power, such as "double jump, dash". They are empty if it gives nothing.
fn label_of(power: Power, ability_names: [&str; 2]) -> String {
    let mut names: Vec<String> = Vec::new();
    match power.air_jumps {
        0 => {}
        1 => names.push("double jump".into()),
        count => names.push(format!("{count} air jumps")),
    }
    match power.dashes {
        0 => {}
        1 => names.push("dash".into()),
        count => names.push(format!("{count} dashes")),
    }
    if power.wall_jump {
        names.push("wall jump".into());
    }
    if power.jump_height > 0 {
        let height = (tiles(power.jump_height) * 100.0).round() / 100.0;
        names.push(format!("{height}-tile jump"));
    }
    names.extend(ability_names.iter().filter(|name| !name.is_empty()).map(|name| name.replace('_', " ")));
    names.join(", ")
}

/// Draws a power as a glowing badge with an icon, and shows its `label` when the player is near. Once it is collected, it
/// only announces the label for a moment.
fn draw_power(pickup: &Entity, power: Power, label: &str, pen: &mut Pen) {
    if pickup.mode == Mode::TAKEN {
        if pen.age(pickup.since) < ANNOUNCEMENT_SECONDS && is_latest_collected(pickup, pen) {
            pen.say(&format!("You have: {label}"), None);
        }
        return;
    }
    let palette = pen.palette;
    let centre = pen.body(pickup).centre() + Vec2::Y * (pen.clock() * 3.0).sin() * 1.5;
    let badge = Rect::around(centre, Vec2::splat(16.0));
    let halo_spread = (pen.clock() * 0.8).fract();
    pen.outline(badge.grown(6.0 * halo_spread), 1.0, palette.accent.faded(0.6 * (1.0 - halo_spread)));
    pen.fill(badge, palette.ground);
    pen.outline(badge, 1.0, palette.accent);
    icon::draw(icon_at(power, pen.clock()), centre, 2.0, palette.guy, pen);

    // Where several powers stand side by side, their labels would overlap.
    let is_guy_near = pen.state.guy().body().overlaps(pickup.body().grown(LABEL_DISTANCE));
    if is_guy_near && is_nearest_to_guy(pickup, pen) {
        pen.say(label, Some(centre - vec2(0.0, 18.0)));
    }
}

/// Returns the icon to show for `power` when the clock reads `seconds`. The icons of its moves take turns, one second each.
fn icon_at(power: Power, seconds: f32) -> &'static [&'static str] {
    let mut icons = Vec::new();
    if power.dashes > 0 {
        icons.push(DASH_ICON);
    }
    if power.air_jumps > 0 {
        icons.push(AIR_JUMP_ICON);
    }
    if power.wall_jump {
        icons.push(WALL_JUMP_ICON);
    }
    if power.jump_height > 0 {
        icons.push(HIGH_JUMP_ICON);
    }
    if icons.is_empty() { STAR_ICON } else { icons[seconds as usize % icons.len()] }
}

/// Returns whether no other power-up was collected more recently than `pickup`. Only the latest one is announced.
fn is_latest_collected(pickup: &Entity, pen: &Pen) -> bool {
    let age = pen.state.age(pickup.since);
    !pen.state.of_kind("power").any(|other| other.mode == Mode::TAKEN && pen.state.age(other.since) < age)
}

/// Returns whether `pickup` is the nearest to the player of the powers that aren't collected yet. The lower id wins a tie.
fn is_nearest_to_guy(pickup: &Entity, pen: &Pen) -> bool {
    let guy_centre = pen.state.guy().body().centre();
    let rank = |power: &Entity| ((power.body().centre() - guy_centre).abs().element_sum(), power.id);
    !pen.state.of_kind("power").any(|other| other.mode != Mode::TAKEN && rank(other) < rank(pickup))
}
