//! Decides whether the player can ever make a thing whose kind is a table leave its first state.

use glam::{IVec2, ivec2};

use crate::rules::{Area, GameState, Level, Part, Phase, Power, TILE, Terrain, Tile, Wake, cell_of};

/// What is known, in the state that a proof starts from, of how things can be woken.
pub struct Waking<'a> {
    start: &'a GameState,
    /// Whether something may hit a thing wherever the player is.
    may_hit_anywhere: bool,
}

impl<'a> Waking<'a> {
    pub fn new(start: &'a GameState) -> Self {
        let level = start.level();
        let is_unbounded_ability =
            level.abilities().iter().any(|ability| ability.moves.posts_mail && ability.moves.attack_range.is_none());
        let may_send_mail = |part: &Part| {
            let is_resting_shot = is_shot(level, part) && start.entity(part.entity.id).mode == part.entity.mode;
            !part.declared.meets_only_the_guy && part.phase != Phase::Guy && !is_resting_shot
        };
        Self { start, may_hit_anywhere: is_unbounded_ability || level.parts().iter().any(may_send_mail) }
    }

    /// Returns what must happen before the entity of `part` can leave its first mode. Returns `None` if it may leave that
    /// mode wherever the player is, or has done so already.
    pub fn condition<'p>(&self, part: &'p Part) -> Option<&'p Wake> {
        let wake = part.declared.states.as_ref()?.wake.as_ref()?;
        let entity = self.start.entity(part.entity.id);
        let is_waiting = entity.mode == part.entity.mode
            && (entity.position == part.entity.position || !wake.stays_in_place)
            && !self.start.has_pending_mail()
            && !wake.zones.iter().any(|&zone| self.start.guy_touches(zone));
        (is_waiting && !(wake.hit_area.is_some() && self.may_hit_anywhere)).then_some(wake)
    }

    /// Returns whether the entity of `part` may leave its first mode, if the player has `power` and can touch only the boxes
    /// that `may_touch` accepts.
    pub fn may_wake(&self, part: &Part, power: Power, may_touch: impl Fn(Area) -> bool) -> bool {
        let Some(wake) = self.condition(part) else { return true };
        if wake.zones.iter().any(|&zone| may_touch(zone)) {
            return true;
        }
        let level = self.start.level();
        let attacks = level.abilities().iter().filter(|ability| ability.is_unlocked_by(power));
        let range = attacks.filter_map(|ability| ability.moves.attack_range).max();
        let Some((area, range)) = wake.hit_area.zip(range) else { return false };
        lines_of_attack(level.terrain(), area, range).any(may_touch)
    }
}

/// Returns whether `part` is reserved by an ability that declares the range of its attack.
fn is_shot(level: &Level, part: &Part) -> bool {
    part.thing_index.is_none()
        && level.abilities().iter().any(|ability| ability.name == part.kind && ability.moves.attack_range.is_some())
}

/// Yields boxes of which the player must touch one in order to hit `target` with an attack that travels level for at most
/// `range`. There is one for each row of tiles, and it ends at the first solid tile on each side.
fn lines_of_attack(terrain: &Terrain, target: Area, range: i32) -> impl Iterator<Item = Area> {
    let (first_cell, last_cell) = target.cell_span();
    (first_cell.y..=last_cell.y).map(move |row| {
        let is_open = |x: i32| terrain.get(cell_of(ivec2(x, row * TILE))) != Tile::Solid;
        let limits = target.grown(IVec2::X * range);
        let mut line = target;
        while line.min.x > limits.min.x && is_open(line.min.x - 1) {
            line.min.x = (line.min.x - 1).div_euclid(TILE) * TILE;
        }
        while line.max.x < limits.max.x && is_open(line.max.x) {
            line.max.x = (line.max.x.div_euclid(TILE) + 1) * TILE;
        }
        Area {
            min: line.min.max(limits.min.with_y(row * TILE)),
            max: line.max.min(limits.max.with_y((row + 1) * TILE)),
        }
    })
}
