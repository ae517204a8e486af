//! Climbing: Up or Down takes hold of a ladder, and the player stays on it until they jump or climb off.

use glam::{IVec2, ivec2};

use crate::rules::{
    Ability, Area, Axis, Entity, Figure, Guy, Mode, Moves, Numbers, Passing, Placement, Problem, Reach, TILE, Tile,
    When, approach,
};

pub const CLIMB: Mode = Mode::new("climb");
/// How long after a jump the player can't take hold of a ladder. This lets them jump off one with Up still held.
const GRAB_COOLDOWN_SECONDS: f64 = 0.15;

/// Returns the `climb` ability.
pub fn ability() -> Ability {
    Ability::new("climb", &["climb_speed"], build_moves)
        .group("ladders")
        .help("climb", "Whether the player starts able to climb ladders.")
        .help("climb_speed", "The speed of climbing up or down a ladder.")
}

/// Reads `climb_speed` and builds the moves for climbing. In a level with no ladders they are left off, to save time.
fn build_moves(place: &Placement) -> Result<Moves, Problem> {
    let speed = place.speed_within("climb_speed", 7.5, 0.5..=60.0)?;
    let grab_cooldown = place.ticks(GRAB_COOLDOWN_SECONDS);
    let has_ladders = place.terrain.rows().any(|row| row.contains(&Tile::Ladder));
    if !has_ladders {
        return Ok(Moves::new().posts_no_mail().only_if(|_| false));
    }
    Ok(Moves::new()
        .posts_no_mail()
        .on(When::Start, move |guy| grab_ladder(guy, grab_cooldown))
        .takes_over(CLIMB, move |guy| climb(guy, speed))
        .on(When::Moved, let_go_if_off_ladder)
        // For `check`: the time spent climbing makes no difference, and away from ladders jumps are unchanged.
        .horizon(CLIMB, 0)
        .reach(move |_| Reach::nothing().climbs_ladders(speed).spares_jumps())
        .style(style_climber))
}

/// Starts climbing if the player holds Up or Down at a ladder. It doesn't during another move such as a dash, or within
/// `grab_cooldown` ticks of a jump, so that they can jump off a ladder with Up still held.
///
/// For a player who is already climbing, the ladder counts as ground: they can jump from it, and get back their dashes
/// and air jumps.
fn grab_ladder(guy: &mut Guy, grab_cooldown: u32) {
    if guy.mode == CLIMB {
        guy.find_footing();
        return;
    }
    let has_just_jumped = guy.mode == Mode::JUMP && guy.age() < grab_cooldown;
    let holds_up_or_down = guy.held.down() != 0;
    if holds_up_or_down && !has_just_jumped && !guy.is_taken_over() && can_climb(guy) {
        guy.enter(CLIMB);
    }
}

/// Returns whether the player can be on a ladder here. In the air, or with Up held, they must overlap one. On the ground
/// with Down held, one must continue below their feet. On the ground with neither held, they just stand.
fn can_climb(guy: &Guy) -> bool {
    let has_ladder_in = |area| guy.scene.terrain().ladder_at(area, guy.forward()).is_some();
    let is_on_ground = guy.scene.is_supported(guy.body());
    // `down` is 1 for Down, -1 for Up, and 0 for neither.
    match guy.held.down() {
        1 if is_on_ground => {
            let below_feet = Area::new(guy.position + Axis::Y.by(guy.size.y), ivec2(guy.size.x, 1));
            has_ladder_in(below_feet)
        }
        0 if is_on_ground => false,
        _ => has_ladder_in(guy.body()),
    }
}

/// Sets a climbing player's velocity from the buttons: `speed` up or down, and half of that sideways. While they go only
/// up or down, they are also drawn toward the middle of the ladder, so that they fit through a narrow shaft.
fn climb(guy: &mut Guy, speed: i32) {
    // Both `vertical` and `guy.across` are held directions: -1, 0 or 1, with down and right positive.
    let vertical = guy.held.down();
    let sideways_speed = if guy.across != 0 {
        guy.across * speed / 2
    } else if vertical != 0 {
        ladder_centre_x(guy).map_or(0, |centre_x| approach(0, centre_x - guy.body().centre().x, speed))
    } else {
        0
    };
    guy.velocity = ivec2(sideways_speed, vertical * speed);
    guy.passing = Passing::LadderTops;
    guy.face(guy.across);
}

/// Returns the x of the middle of the ladder that the player touches. For a player who is wider than a tile, it is the
/// middle of all the ladder tiles that they touch.
fn ladder_centre_x(guy: &Guy) -> Option<i32> {
    let terrain = guy.scene.terrain();
    let touched = guy.body().grown(IVec2::Y);
    if guy.size.x <= TILE {
        return terrain.ladder_at(touched, guy.forward());
    }
    let ladder_tiles = touched.cells().filter(|&cell| terrain.get(cell) == Tile::Ladder).map(Area::of_cell);
    Some(ladder_tiles.reduce(Area::union)?.centre().x)
}

/// Ends the climb if the player has moved off the ladder. One who has climbed past its top is put back down on it.
fn let_go_if_off_ladder(guy: &mut Guy) {
    if guy.mode == CLIMB && !can_climb(guy) {
        let rise = (-guy.velocity.y).max(0);
        guy.position.y += guy.scene.sweep(guy.body(), Axis::Y, rise, Passing::Nothing);
        guy.velocity.y = 0;
        guy.enter(Mode::FALL);
    }
}

/// Draws a climbing player from behind, with no eyes, and makes them bob while they move.
fn style_climber(guy: &Entity, _numbers: Numbers, figure: &mut Figure) {
    if guy.mode != CLIMB {
        return;
    }
    figure.gaze = None;
    if guy.moved != IVec2::ZERO {
        figure.stretch = figure.bobbing();
    }
}
