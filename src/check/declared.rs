//! Reads what parts declare.

use glam::{BVec2, IVec2};

use crate::rules::{Aid, Area, Level, Mail, Part, Phase, Range};

pub fn is_solid(part: &Part) -> bool {
    part.phase <= Phase::Loose && !part.declared.is_forbidden || part.declared.aid == Aid::Footing
}

/// Each solid entity that keeps within a box, with that box.
pub fn solids_with_ranges(level: &Level) -> impl Iterator<Item = (&Part, Area)> {
    level.parts().iter().filter_map(|part| match part.declared.range {
        Range::Within(range) if is_solid(part) => Some((part, range)),
        _ => None,
    })
}

/// Those that have room to move in it.
pub fn moving_solids(level: &Level) -> impl Iterator<Item = (&Part, Area)> {
    solids_with_ranges(level).filter(|&(part, range)| moving_axes(part, range).any())
}

/// The solids that the guy can push.
pub fn pushable_solids(level: &Level) -> impl Iterator<Item = &Part> {
    level.parts().iter().filter(|part| part.declared.range == Range::Pushed && is_solid(part))
}

/// The axes along which a part has room to move.
pub fn moving_axes(part: &Part, range: Area) -> BVec2 {
    range.size().cmpne(part.entity.size)
}

/// Whether a part's declarations leave it free to help him anywhere.
pub fn is_unbounded(part: &Part) -> bool {
    match (part.declared.aid, part.declared.range) {
        (Aid::Unknown, _) => true,
        (_, Range::Within(_)) => false,
        (Aid::Footing | Aid::Nothing, Range::Pushed) => false,
        _ if is_solid(part) => true,
        (Aid::Lift(_), range) => range != Range::Walks,
        (aid, _) => matches!(aid, Aid::Push(_) | Aid::Refill | Aid::Warp(_)),
    }
}

/// Whether a part's declarations leave it free to put the player anywhere, even beyond a wall.
pub fn may_pass_walls(part: &Part) -> bool {
    is_unbounded(part) && matches!(part.declared.aid, Aid::Unknown | Aid::Warp(_))
}

/// Whether nothing but the guy's touch can change `part`.
pub fn waits_for_touch(level: &Level, part: &Part) -> bool {
    let may_wake_it = |other: &Part| !other.declared.meets_only_the_guy && other.entity.id != part.entity.id;
    part.phase == Phase::Asleep && (part.declared.meets_only_the_guy || !level.parts().iter().any(may_wake_it))
}

/// What `mail` does for a guy with his `feet` there that `part` has not declared, if anything.
pub fn undeclared_effect(level: &Level, part: &Part, mail: Mail, feet: IVec2) -> Option<&'static str> {
    let aid = part.declared.aid;
    let is_too_strong = |speed| !matches!(aid, Aid::Lift(height) if speed <= level.tuning().launch_speed(height));
    let fastest = if let Aid::Push(velocity) = aid { velocity.abs() } else { IVec2::ZERO };
    let is_declared_warp = |to: IVec2| {
        let Aid::Warp(offset) = aid else { return false };
        let arrival = Area::new(to, IVec2::ZERO).standing(level.tuning().body);
        let exit = part.entity.body().moved(offset);
        to == feet + offset || part.phase == Phase::Asleep && arrival.overlaps(exit)
    };
    let lies = [
        (mail.win && aid != Aid::Wins, "it won the level without `Aid::Wins`"),
        (mail.bounce.is_some_and(|it| is_too_strong(it.speed)), "it bounced the guy higher than its `Aid::Lift`"),
        (
            mail.respawn.is_some_and(|feet| aid != Aid::Checkpoint || feet != part.entity.body().feet()),
            "it set a respawn, and not as an `Aid::Checkpoint` at its own feet",
        ),
        (mail.push.abs().max(mail.carry.abs()).cmpgt(fastest).any(), "it moved the guy faster than its `Aid::Push`"),
        (mail.warp.is_some_and(|to| !is_declared_warp(to)), "it warped the guy, and not by its `Aid::Warp`"),
        (
            mail.refill && !matches!(aid, Aid::Refill | Aid::Lift(_) | Aid::Push(_)),
            "it refilled him without `Aid::Refill`",
        ),
        (
            mail.grant.is_some_and(|power| !matches!(aid, Aid::Grant(most) if most.union(power) == most)),
            "it granted more than its `Aid::Grant`",
        ),
    ];
    let lie = lies.into_iter().find(|&(is_told, _)| is_told && aid != Aid::Unknown).map(|(_, lie)| lie);
    lie.or((mail.hurt && part.declared.is_harmless).then_some("it hurt the guy, though it is `harmless`"))
}
