//! For a level that can't be won, the playtester suggests a small change that works.

use boxhop::check::Verdict;
use boxhop::check::playtest::{FindingKind, Fix, Playtest};
use boxhop::glam::IVec2;

use super::{descriptions, playtest_fully, playtest_grid, playtest_within, start_of};

/// Returns the fix that is the only finding in `found`. It first makes that change to the text of `grid`, as a designer
/// would, and asserts that the finding's run wins the changed level.
#[track_caller]
fn verified_fix(found: &Playtest, grid: &str) -> Fix {
    let [finding] = &found.findings[..] else { panic!("{:?}", descriptions(found)) };
    let FindingKind::Fix(fix) = &finding.kind else { panic!("{finding}") };
    let mut rows: Vec<String> = grid.split_whitespace().map(String::from).collect();
    let mut set_glyph =
        |cell: IVec2, glyph| rows[cell.y as usize].replace_range(cell.x as usize..=cell.x as usize, glyph);
    let mut settings = String::from("[tuning]");
    let changes = if let Fix::Tiles(tiles) = fix { &tiles[..] } else { std::slice::from_ref(fix) };
    for change in changes {
        match change {
            Fix::Tuning(values) => settings.extend(values.iter().map(|(name, value)| format!("\n{name} = {value}"))),
            Fix::Solid(cell) => set_glyph(*cell, "#"),
            Fix::Empty(cell) => set_glyph(*cell, "."),
            other => panic!("{other:?}"),
        }
    }
    let fixed_start = start_of(&settings, &rows.join(" "));
    let end = finding.tape.inputs().fold(fixed_start, |state, buttons| boxhop::step_with(&state, buttons));
    assert_eq!(end.status(), boxhop::Status::Won, "{finding}");
    fix.clone()
}

#[test]
fn the_fix_for_a_wall_is_to_remove_a_tile() {
    let grid = "@..#..G #######";
    assert_eq!(verified_fix(&playtest_grid("", grid), grid), Fix::Empty([3, 0].into()));
}

#[test]
fn the_fix_for_a_cliff_is_to_add_a_step() {
    let grid = "........ .......G .....### .....### .....### .....### @....### ########";
    assert!(matches!(verified_fix(&playtest_grid("", grid), grid), Fix::Solid(_)));
}

#[test]
fn the_fix_for_impassable_spikes_is_a_single_change() {
    let wall_of_spikes = "...^... ...^... @..^..G #######";
    let corridor_of_spikes = "############## .............. @..^^^^^^^...G ##############";
    for grid in [wall_of_spikes, corridor_of_spikes] {
        let found = playtest_grid("", grid);
        assert!(found.report.verdict == Verdict::Unbeatable && found.report.reason.contains("spikes"), "{found:?}");
        assert!(!matches!(verified_fix(&found, grid), Fix::Tuning(changes) if changes.len() > 1));
    }
}

#[test]
fn a_gap_that_is_slightly_too_wide_gets_a_stepping_stone_even_with_no_proof() {
    let grid = format!("{}@..................G #####..........#####", ".................... ".repeat(5));
    let found = playtest_within(&start_of("", &grid), 400_000);
    assert!(found.report.tape().is_none());
    assert!(matches!(verified_fix(&found, &grid), Fix::Solid(cell) if (5..15).contains(&cell.x)));
}

#[test]
fn the_fix_changes_the_tuning_if_no_single_tile_is_enough() {
    let two_cliffs = "
        .............
        ............G
        .........####
        .........####
        .........####
        .........####
        .....########
        .....########
        .....########
        @....########
        #############";
    let found = playtest_grid("", two_cliffs);
    let fix = verified_fix(&found, two_cliffs);
    assert!(matches!(fix, Fix::Tuning(changes) if changes.len() == 1), "{:?}", descriptions(&found));
    assert_eq!(descriptions(&found), ["set jump_height = 4, and the level can be won"]);
}

#[test]
fn no_fix_is_offered_that_lets_the_player_skip_a_need() {
    let grid = format!("{0}@{1}........G #####{1}#####", ". ".repeat(5), ".".repeat(19));
    let fixes_with = |needs: &str| descriptions(&playtest_grid(&format!("{needs}\ntuning.dash = true"), &grid));
    assert_eq!(fixes_with("").len(), 1);
    let found = playtest_grid("needs = ['dash']\ntuning.dash = true", &grid);
    for fix in &found.findings {
        let fixed = playtest_fully(&fix.start);
        assert!(fixed.report.tape().is_some() && fixed.findings.iter().all(|finding| !finding.is_error()), "{fix}");
    }
}
