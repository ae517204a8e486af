//! A portal warps the player at any speed.

use boxhop::rules::TILE;

use crate::common::story;

#[test]
fn a_dash_is_warped_into_a_narrow_exit_at_every_timing_and_speed() {
    let grid = "..............#.# .@......A^^^^^#.# #################";
    let exit_column = 15;
    for speed in [30, 60, 120] {
        let settings =
            format!("legend.A = {{ kind = 'portal', to = [7, 0] }}\n[tuning]\ndash = true\ndash_speed = {speed}");
        for run_up in 12..32 {
            let dashed = story(&settings, grid, &format!("{run_up},R 1,R,X 30,R"));
            assert_eq!((dashed.count("warp"), dashed.count("death")), (1, 0), "{speed} {run_up}");
            assert_eq!(dashed.end().guy().position.x / TILE, exit_column, "{speed} {run_up}");
        }
    }
}

#[test]
fn a_fall_is_warped_into_a_low_exit_and_keeps_its_speed() {
    let settings = "legend.A = { kind = 'portal', to = [2, 0] }\n[tuning]\nmax_fall = 60";
    for height in 40..48 {
        let fallen = story(settings, &format!("@ {} .## A#. ^## ###", ". ".repeat(height)), "120");
        assert_eq!((fallen.count("warp"), fallen.count("death")), (1, 0), "{height}");
        let warp_tick = fallen.ticks_of("warp")[0] as usize;
        assert_eq!(fallen.states[warp_tick - 1].guy().velocity.y, TILE);
    }
}

#[test]
fn a_portal_that_leads_to_a_death_gets_a_note() {
    for (offset, words) in [("[0, 5]", "below the level"), ("[2, 0]", "on spikes")] {
        let start = story(&format!("legend.A = {{ kind = 'portal', to = {offset} }}"), "@A.^ ####", "0");
        assert!(start.end().level().notes().any(|note| note.contains(words)), "{offset}");
    }
}
