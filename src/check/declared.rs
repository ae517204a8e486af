//! Interprets what parts declare about themselves, which is all that a proof knows of them.

use glam::{BVec2, IVec2};

use crate::rules::{Aid, Area, GameState, Level, Mail, Part, Phase, Range};

/// Returns whether the player may be able to stand on the entity that `part` describes. That is so if it declares that
/// it is a solid, or if it is updated along with the solids. The second doesn't count for a *forbidden* entity, which
/// in this copy of the level kills the player wherever it would have helped them.
pub fn is_solid(part: &Part) -> bool {
    let runs_among_solids = matches!(part.phase, Phase::Solids | Phase::Loose | Phase::Blocks);
    (runs_among_solids && !part.declared.is_forbidden) || part.declared.aid == Aid::Footing
}

/// Returns each solid entity that declares a box that it stays within, together with that box.
pub fn solids_with_ranges(level: &Level) -> impl Iterator<Item = (&Part, Area)> {
    level.parts().iter().filter_map(|part| match part.declared.range {
        Range::Within(range) if is_solid(part) => Some((part, range)),
        _ => None,
    })
}

/// Returns each solid entity whose declared box leaves it room to move, together with that box.
pub fn moving_solids(level: &Level) -> impl Iterator<Item = (&Part, Area)> {
    solids_with_ranges(level).filter(|&(part, range)| moving_axes(part, range).any())
}

/// Returns each solid entity whose declared box leaves it no room to move, together with that box.
pub fn fixed_solids(level: &Level) -> impl Iterator<Item = (&Part, Area)> {
    solids_with_ranges(level).filter(|&(part, range)| !moving_axes(part, range).any())
}

/// Returns the solids that the player can push, such as crates.
pub fn pushable_solids(level: &Level) -> impl Iterator<Item = &Part> {
    level.parts().iter().filter(|part| part.declared.range == Range::Pushed && is_solid(part))
}

/// Returns, for x and for y, whether `part` has room to move along that axis within the box `range`.
pub fn moving_axes(part: &Part, range: Area) -> BVec2 {
    range.size().cmpne(part.entity.size)
}

/// Returns whether `part` declares that it teleports the player, as a portal does.
pub fn is_warp(part: &Part) -> bool {
    matches!(part.declared.aid, Aid::Warp(_))
}

/// Returns whether any ground in `level` is a conveyor belt.
pub fn has_conveyors(level: &Level) -> bool {
    level.materials().iter().any(|material| material.conveyor_speed != 0)
}

/// Returns whether the entity that `part` describes promises so little that it may help the player anywhere in the
/// level. The flood fill can then prove nothing. Its `aid` says how it can help, such as by a bounce, and its `range`
/// says where it can be.
pub fn may_help_anywhere(part: &Part) -> bool {
    match (part.declared.aid, part.declared.range) {
        (Aid::Unknown, _) => true,
        (_, Range::Within(_)) => false,
        // The proof works out where crates can be pushed.
        (Aid::Footing | Aid::Nothing, Range::Pushed) => false,
        _ if is_solid(part) => true,
        // The proof also works out where walkers can walk.
        (Aid::Lift(_), range) => range != Range::Walks,
        (aid, _) => matches!(aid, Aid::Push(_) | Aid::Refill | Aid::Warp(_)),
    }
}

/// Returns whether `part` declares so little that it may put the player anywhere, even on the far side of a wall.
pub fn may_pass_walls(part: &Part) -> bool {
    may_help_anywhere(part) && matches!(part.declared.aid, Aid::Unknown | Aid::Warp(_))
}

/// Returns whether only the player's touch can change the entity that `part` describes, as with a coin. If so, a proof
/// that the player can't get to it shows that it never changes.
///
/// The entity must be *asleep*, which means that it isn't updated until something wakes it. And either it ignores other
/// entities, or no other entity in the level could send it a message that wakes it.
pub fn waits_for_touch(level: &Level, part: &Part) -> bool {
    let may_wake_it = |other: &Part| !other.declared.meets_only_the_guy && other.entity.id != part.entity.id;
    part.phase == Phase::Asleep
        && !part.declared.is_controlled
        && (part.declared.meets_only_the_guy || !level.parts().iter().any(may_wake_it))
}

/// Returns whether the entity of `part` can't be the cause of the player's first death after `state`.
pub fn has_become_harmless(state: &GameState, part: &Part) -> bool {
    part.declared.states.as_ref().is_some_and(|facts| facts.harmless_modes.contains(&state.entity(part.entity.id).mode))
}

/// Returns whether the entity of `part` can never again help the player after `state`, unless a death resets it.
pub fn is_spent(state: &GameState, part: &Part) -> bool {
    part.declared.states.as_ref().is_some_and(|facts| facts.spent_modes.contains(&state.entity(part.entity.id).mode))
}

/// Something that an entity did to the player although its declarations don't allow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UndeclaredEffect {
    /// It won the level without declaring [`Aid::Wins`].
    Win,
    /// It bounced the player higher than its [`Aid::Lift`].
    Bounce,
    /// It set a respawn point without declaring [`Aid::Checkpoint`], or away from its own feet.
    Respawn,
    /// It pushed or carried the player faster than its [`Aid::Push`].
    Push,
    /// It teleported the player somewhere that its [`Aid::Warp`] doesn't lead.
    Warp,
    /// It gave the player's air moves back without declaring [`Aid::Refill`].
    Refill,
    /// It granted more than its [`Aid::Grant`].
    Grant,
    /// It hurt the player although it is declared harmless.
    Hurt,
}

/// Checks that an entity did no more to the player than it declares, since proofs rely on that. `part` holds its
/// declarations, and `mail` holds what it told the player in one tick, such as "bounce" or "you are hurt". The player's
/// feet are at `feet`. Returns the first effect that wasn't declared.
pub fn undeclared_effect(level: &Level, part: &Part, mail: Mail, feet: IVec2) -> Option<UndeclaredEffect> {
    if let Some(effect) = undeclared_help(level, part, mail, feet) {
        return Some(effect);
    }
    (mail.hurt && part.declared.is_harmless).then_some(UndeclaredEffect::Hurt)
}

/// Returns the first way in which an entity helped the player more than it declares. `mail` holds what it told the
/// player in one tick, such as "bounce" or "you have won". The [`Aid`] of its `part` is the help that it declares.
/// `feet` is where the player's feet are, to judge a teleport by.
fn undeclared_help(level: &Level, part: &Part, mail: Mail, feet: IVec2) -> Option<UndeclaredEffect> {
    let aid = part.declared.aid;
    if aid == Aid::Unknown {
        return None;
    }
    if mail.win && aid != Aid::Wins {
        return Some(UndeclaredEffect::Win);
    }
    if let Some(bounce) = mail.bounce
        && !matches!(aid, Aid::Lift(height) if bounce.speed <= level.tuning().launch_speed(height))
    {
        return Some(UndeclaredEffect::Bounce);
    }
    if let Some(respawn) = mail.respawn
        && (aid != Aid::Checkpoint || respawn != part.entity.body().feet())
    {
        return Some(UndeclaredEffect::Respawn);
    }
    let declared_push = if let Aid::Push(velocity) = aid { velocity.abs() } else { IVec2::ZERO };
    if mail.push.abs().max(mail.carry.abs()).cmpgt(declared_push).any() {
        return Some(UndeclaredEffect::Push);
    }
    if let Some(destination) = mail.warp
        && !is_declared_warp(level, part, feet, destination)
    {
        return Some(UndeclaredEffect::Warp);
    }
    if mail.refill && !matches!(aid, Aid::Refill | Aid::Lift(_) | Aid::Push(_)) {
        return Some(UndeclaredEffect::Refill);
    }
    if let Some(granted) = mail.grant
        && !matches!(aid, Aid::Grant(declared) if declared.union(granted) == declared)
    {
        return Some(UndeclaredEffect::Grant);
    }
    None
}

/// Returns whether teleporting the player's feet from `feet` to `destination` keeps to the [`Aid::Warp`] that `part`
/// declares. It must move them by the declared offset. An entity that is asleep (only waits to be touched) may instead
/// put the player anywhere that overlaps its exit, which is its own box moved by that offset.
fn is_declared_warp(level: &Level, part: &Part, feet: IVec2, destination: IVec2) -> bool {
    let Aid::Warp(offset) = part.declared.aid else { return false };
    let arrival = Area::new(destination, IVec2::ZERO).standing(level.tuning().body);
    let exit = part.entity.body().moved(offset);
    destination == feet + offset || (part.phase == Phase::Asleep && arrival.overlaps(exit))
}
