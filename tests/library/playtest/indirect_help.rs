//! Help that reaches the player by way of something else is still help, so a win that uses it is no skip.

use boxhop::check::playtest::{FindingKind, Playtest};
use boxhop::glam::ivec2;
use boxhop::rules::{Ability, Aid, Guy, Kind, Kinds, Mode, Moves, Part, Reach, Solidity, TILE, When};
use boxhop::{Buttons, Entity, Scene};

use super::playtest_within;
use crate::{common, shooting};

const PULLED: Mode = Mode::new("pulled");

/// Returns the built-in kinds with a lever, and a gate that opens once a lever is pulled. Neither declares that link.
fn lever_and_gate() -> Kinds {
    let lever = Kind::new("lever", &[], |place| {
        let pull = |lever: Entity, scene: &mut Scene| lever.keep(PULLED, scene.now());
        Ok(Part::new(Entity::new(place.area()), pull, |_, _| {}).asleep().aid(Aid::Nothing).harmless())
    });
    let gate = Kind::new("gate", &[], |place| {
        let open = |gate: Entity, scene: &mut Scene| {
            let is_open = scene.of_kind("lever").any(|lever| lever.mode == PULLED);
            Entity { solidity: if is_open { Solidity::None } else { Solidity::Solid }, ..gate }
        };
        let part = Part::new(Entity::new(place.area()), open, |_, _| {});
        Ok(part.solid(Solidity::Solid, place.area()).aid(Aid::Footing).harmless())
    });
    boxhop::kinds::built_in().with(lever).with(gate)
}

/// Returns the built-in kinds with a hook, and an ability that lifts the player while they hold A below a hook.
fn hook_and_rope() -> Kinds {
    let hook = Kind::new("hook", &[], |place| {
        Ok(Part::new(Entity::new(place.area()), |hook, _| hook, |_, _| {}).asleep().aid(Aid::Nothing).harmless())
    });
    let rope = Ability::new("rope", &[], |_| {
        let climb = |guy: &mut Guy| {
            let above = guy.body().grown(ivec2(TILE, 9 * TILE));
            if guy.held.has(Buttons::A) && guy.scene.of_kind("hook").any(|hook| hook.body().overlaps(above)) {
                guy.velocity.y = -TILE / 4;
            }
        };
        Ok(Moves::new().on(When::Move, climb).buttons(Buttons::A).reach(|_| Reach::anywhere()))
    });
    boxhop::kinds::built_in().with(hook).with_ability(rope)
}

/// Playtests a text level that may use `kinds`, and asserts that it can be won.
fn playtest_winnable(kinds: &Kinds, settings: &str, grid: &str) -> Playtest {
    let found = playtest_within(&boxhop::start_with(kinds, &common::text(settings, grid)).unwrap(), 400_000);
    assert!(found.report.tape().is_some(), "{:?}", found.report);
    found
}

/// Returns whether `found` says that a win can do without the help called `name`.
fn has_skip_of(found: &Playtest, name: &str) -> bool {
    found.findings.iter().any(|finding| matches!(&finding.kind, FindingKind::Skip { without, .. } if without == name))
}

#[test]
fn a_run_that_shoots_its_way_through_is_not_a_skip_of_shooting() {
    let kinds = boxhop::kinds::built_in().with_ability(shooting::shooting());
    let tunnel = playtest_winnable(
        &kinds,
        "needs = ['shooting']\nlegend.e = { kind = 'walker', speed = 0 }",
        "..########. @....e..e.G ###########",
    );
    assert!(!has_skip_of(&tunnel, "shooting"));
    let meadow = playtest_winnable(
        &kinds,
        "needs = ['shooting']",
        "........... ........... ........... @....e....G ###########",
    );
    assert!(has_skip_of(&meadow, "shooting"));
}

#[test]
fn a_run_through_a_gate_that_a_lever_opened_is_not_a_skip_of_the_lever() {
    let settings = "needs = ['lever']\nlegend.L = 'lever'\nlegend.D = 'gate'";
    let walled = playtest_winnable(&lever_and_gate(), settings, "....#.. ....#.. @.L.D.G #######");
    assert!(!has_skip_of(&walled, "lever"));
    let open = playtest_winnable(&lever_and_gate(), settings, "....... ....... @.L.D.G #######");
    assert!(has_skip_of(&open, "lever"));
}

#[test]
fn a_run_that_climbs_to_a_hook_is_not_a_skip_of_the_hook() {
    let settings = "needs = ['hook']\nlegend.h = 'hook'";
    let cliff = |height: usize| format!("..h... .....G {} @...## ######", "....## ".repeat(height - 1));
    assert!(!has_skip_of(&playtest_winnable(&hook_and_rope(), settings, &cliff(6)), "hook"));
    assert!(has_skip_of(&playtest_winnable(&hook_and_rope(), settings, &cliff(2)), "hook"));
}
