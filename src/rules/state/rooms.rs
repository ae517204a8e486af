//! How a state follows the player through a level of joined rooms.
//!
//! When the player enters a room, every entity that could be in it or within [`ACTIVE_MARGIN`] of it becomes active, and
//! the rest become dormant. The room in view follows a little later. The camera shows that room, and enemies attack only
//! from it.

use glam::IVec2;

use super::{EntityStore, GameState};
use crate::rules::{Area, Entity, Guy, Mode, Part, Phase, Plate, Range, TILE, cell_of};

/// How far outside the player's room an entity is still kept active.
const ACTIVE_MARGIN: IVec2 = IVec2::splat(8 * TILE);
/// The view follows an airborne player who is this far above the room in view. No ordinary jump from it gets so high.
const VIEW_MARGIN_ABOVE: i32 = 4 * TILE;
/// The view follows an airborne player who is this far beside or below the room in view.
const VIEW_MARGIN_ELSEWHERE: i32 = 3 * TILE / 2;

/// The player's room and the room in view, as indexes into the terrain's rooms. Both are `None` in a level of one room.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::rules) struct CurrentRooms {
    /// The room that the active entities were chosen for.
    active: Option<u16>,
    in_view: Option<u16>,
}

impl GameState {
    /// Returns the box of the room that the camera shows, if the level has several. That is the room where the player
    /// last stood or held on to something, or one that they have gone well into.
    pub fn room_in_view(&self) -> Option<Area> {
        let index = usize::from(self.rooms.in_view?);
        Some(self.level.terrain().rooms()[index].area)
    }

    /// If the player has entered another room, makes the entities in and around that room active, so that ticks update
    /// them. The rest become dormant: they stay as they are, and cost no time.
    pub(in crate::rules) fn activate_guys_room(&mut self) {
        let terrain = self.level.terrain();
        let Some(index) = terrain.room_at(cell_of(self.guy().body().centre())) else { return };
        let room = Some(index as u16);
        if self.rooms.active != room {
            self.activate_only_near(terrain.rooms()[index].area.grown(ACTIVE_MARGIN));
            self.rooms.active = room;
        }
    }

    /// Switches on every entity that was dormant (not updated, for being in a far room). That lasts until the next call
    /// of [`activate_guys_room`](Self::activate_guys_room).
    pub(in crate::rules) fn activate_all(&mut self) {
        self.choose_active(|_, _| true);
        self.rooms.active = None;
    }

    /// Returns a copy of this state in which only the entities near `area` are active. It is cheaper to step, and plays
    /// the same for as long as the rest couldn't have affected the player.
    pub(crate) fn culled_copy(&self, area: Area) -> Self {
        let mut copy = self.clone();
        copy.activate_only_near(area);
        copy
    }

    /// Makes ticks update only the player and the entities that could be in `area`. The rest become dormant: they stay
    /// as they are.
    ///
    /// An entity that doesn't declare where it can be goes by its owner, as a shot goes by its sentry. If the owner
    /// doesn't declare that either, the entity stays active.
    fn activate_only_near(&mut self, area: Area) {
        let level = self.level.clone();
        self.choose_active(|entities, part| {
            if part.phase == Phase::Guy {
                return true;
            }
            let is_needed = |part: &Part| is_needed_near(area, part, entities.get(part.entity.id));
            is_needed(part).or_else(|| is_needed(level.part(part.owner))).unwrap_or(true)
        });
    }

    /// Chooses which entities ticks update: those for which `should_be_active` is true. The rest become dormant, which
    /// means that they stay as they are. Their unread messages are dropped.
    fn choose_active(&mut self, should_be_active: impl Fn(&EntityStore, &Part) -> bool) {
        self.entities.choose_active(&self.level, should_be_active);
        self.mail.retain(|&(receiver, _)| !self.entities.is_dormant(receiver));
    }

    /// Moves the view to the player's room, unless they are in the air and may only be passing through its edge.
    #[inline]
    pub(in crate::rules) fn move_view_if_guy_has_settled(&mut self) {
        if self.rooms.in_view == self.rooms.active {
            return;
        }
        let guy = self.guy();
        let has_footing = guy.grounded || self.age(guy.stamps[Guy::FOOTING_STAMP]) == 0;
        let is_just_outside_view = self.room_in_view().is_some_and(|room| is_just_outside(room, guy.body().centre()));
        if has_footing || self.has_warped || !is_just_outside_view {
            self.move_view_to_guy();
        }
    }

    /// Moves the view to the player's room at once.
    pub(super) fn move_view_to_guy(&mut self) {
        self.rooms.in_view = self.rooms.active;
    }
}

/// Returns a copy of `state` in which ticks update the player and all platforms and doors, however far away, but no
/// enemies or crates. This is for working out where the platforms will be.
pub(crate) fn with_all_solids_active(state: &GameState) -> GameState {
    let mut copy = state.clone();
    copy.choose_active(|_, part| matches!(part.phase, Phase::Solids | Phase::Guy));
    copy.rooms.active = None;
    copy
}

/// Returns whether `entity` must go on being updated while the player is in `area`. `part` holds what the entity
/// declares about itself. Returns `None` if that doesn't say where the entity can be.
fn is_needed_near(area: Area, part: &Part, entity: &Entity) -> Option<bool> {
    // A door or a switch that springs back stays active until it has. Otherwise walking away would hold it open.
    let springs_back = part.declared.shuts_again || part.declared.plate == Some(Plate::Held);
    let is_open = entity.solidity != part.entity.solidity || entity.mode == Mode::TAKEN;
    if springs_back && is_open {
        return Some(true);
    }
    match part.declared.range {
        Range::Within(range) => Some(range.union(entity.body()).overlaps(area)),
        Range::Walks | Range::Pushed => Some(entity.body().overlaps(area)),
        Range::Anywhere => None,
    }
}

/// Returns whether `point` is in `room`, or close enough to it for the view to stay on that room.
fn is_just_outside(room: Area, point: IVec2) -> bool {
    let overshoot = point - point.clamp(room.min, room.max);
    overshoot.x.abs() < VIEW_MARGIN_ELSEWHERE && -VIEW_MARGIN_ABOVE < overshoot.y && overshoot.y < VIEW_MARGIN_ELSEWHERE
}
