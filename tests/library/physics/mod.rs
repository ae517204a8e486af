//! What holds at any speed, and after any death.

mod belts;
mod jump_buffer;
mod many_crates;
mod portals;
mod rooms;
mod safe_respawns;

use crate::common::{end, play, text as level};
use boxhop::rules::{TILE, tiles};
use boxhop::{GameState, Status};

fn platform(parameters: &str) -> String {
    format!("[legend]\nD = 'door'\nP = {{ kind = 'platform', {parameters} }}")
}

fn column(state: &GameState) -> i32 {
    state.guy().body().centre().x / TILE
}

fn first_death(states: &[GameState]) -> &GameState {
    states.iter().find(|state| state.status() == Status::Dead).expect("he dies")
}

#[test]
fn he_is_grounded_at_the_start_just_where_something_holds_him() {
    let is_grounded = |grid| end(&level(&platform(""), grid), "0").guy().grounded;
    assert_eq!(["@.. ###", "@.. ===", "@.. P..", "@.. ... ###"].map(is_grounded), [true, true, true, false]);
    let start = end("@...\n#..#", "0");
    let moved = |column: i32| GameState::starting_at(start.level().clone(), [column * TILE + TILE / 2, TILE].into());
    assert_eq!([1, 3].map(|column| moved(column).guy().grounded), [false, true]);
}

#[test]
fn a_start_on_spikes_is_moved_off_them_with_a_note() {
    let last = end(&level("start = [1, 0]", "#^... #####"), "99");
    assert!(last.deaths() == 0 && last.level().notes().any(|note| note.contains("on spikes")));
}

mod solids {
    use super::*;

    #[test]
    fn still_ground_holds_him_and_a_walker_while_a_platform_passes_level_with_it() {
        for ground in ["#######", "=======", "DDDDDDD"] {
            let settings = platform("to = [11, 0], period = 3") + "\ne = { kind = 'walker', speed = 0 }";
            let states = play(&level(&settings, &format!("......@.e..... P...{ground}")), "200");
            let walker = |state: &GameState| state.of_kind("walker").next().unwrap().position;
            assert_eq!(
                (states[200].guy().position, walker(&states[200])),
                (states[0].guy().position, walker(&states[0]))
            );
            assert!(states.iter().all(|state| state.guy().moved.x == 0), "{ground}");
        }
    }

    #[test]
    fn no_push_takes_him_through_a_door_however_far_off_it_is() {
        for (gap, period) in [(3, 2.0), (9, 0.1), (30, 0.05), (90, 0.05)] {
            let settings = platform(&format!("to = [{}, 0], period = {period}, size = [1, 1]", 3 * gap));
            let grid = format!("P.@{0}D{0}{0}G {1}", ".".repeat(gap), "#".repeat(3 * gap + 5));
            let states = play(&level(&settings, &grid), "90");
            assert!(states[90].deaths() > 0 && states.iter().all(|state| column(state) < 3 + gap as i32), "{gap}");
        }
        let shaft = format!("G {0} D {0} @ P", ". ".repeat(30));
        let states = play(&level(&platform("to = [0, -63], period = 0.05, size = [1, 1]"), &shaft), "20");
        assert!(states.iter().all(|state| state.guy().position.y >= 32 * TILE));
    }

    #[test]
    fn he_cant_ride_out_of_the_bottom_and_jump_back_in_beyond_a_wall() {
        let settings = "[tuning]\nrun_speed = 60\nbody = [0.125, 0.125]\n".to_owned()
            + &platform("to = [0, 2], size = [4, 0.5], period = 1");
        for wall in ["#", "D"] {
            for wait in 0..30 {
                let states = play(&level(&settings, &format!("...@{wall}. P...{wall}G")), &format!("{wait},R 9,R,J"));
                assert!(states.iter().all(|state| column(state) < 4 || state.status() == Status::Dead), "{wait}");
            }
        }
    }

    #[test]
    fn he_is_slid_round_a_corner_that_would_crush_him_but_not_out_from_under_a_roof() {
        let lift = level(&platform("to = [0, -4], period = 4"), "...... . ...### . . .@.... P.....");
        assert_eq!(end(&lift, "7,R 110").guy().body().max.x, 3 * TILE);
        assert_eq!([7, 10].map(|ticks| end(&lift, &format!("{ticks},R 110")).deaths()), [0, 1]);
        let press = level(&platform("to = [0, 2.5], period = 2"), "..P... ...... .@.... ######");
        assert_eq!([3, 8].map(|ticks| end(&press, &format!("{ticks},R 70")).deaths()), [0, 1]);
    }
}

mod speed {
    use super::*;

    const TINY: &str = "[tuning]\nrun_speed = 60\nmax_fall = 60\nbody = [0.125, 0.125]";

    #[test]
    fn spikes_kill_him_where_he_meets_them_however_fast_he_rises_or_falls() {
        for gap in 2..12 {
            let settings = "[tuning]\njump_time = 0.1\n[legend]\nS = { kind = 'spring', height = 60 }";
            let rising = play(&level(settings, &format!("{} ^ {} @ S #", ". ".repeat(20), ". ".repeat(gap))), "40");
            assert!((19.5..21.0).contains(&tiles(first_death(&rising).guy().position.y)), "{gap}");
            let falling = play(&level(TINY, &format!("@ {} ^ . . #", ". ".repeat(40 + gap))), "99");
            assert_eq!(first_death(&falling).guy().position.y / TILE, 41 + gap as i32);
        }
    }

    #[test]
    fn he_takes_each_thing_that_he_passes_through() {
        for gap in 30..40 {
            let settings = format!("{TINY}\n[legend]\nk = 'key'");
            let last = end(&level(&settings, &format!("@ {} o o k o C o G . . .", ". ".repeat(gap))), "99");
            assert_eq!((last.status(), last.coins(), last.score()), (Status::Won, 4, 1650), "{gap}");
        }
        let rammed = level(
            &platform("to = [30, 0], period = 0.05, size = [1, 1]"),
            &format!("P@{} {}", ".o".repeat(20), "#".repeat(42)),
        );
        assert_eq!(end(&rammed, "2").coins(), 15);
    }

    #[test]
    fn what_he_passes_on_the_way_to_spikes_counts_and_what_lies_beyond_them_doesnt() {
        let rammed = |row: &str| {
            end(
                &level(&platform("to = [40, 0], period = 0.1, size = [1, 1]"), &format!("{row} {}", "#".repeat(45))),
                "5",
            )
        };
        let outcome = |row| [rammed(row)].map(|last| (last.status(), last.deaths(), last.coins()))[0];
        assert_eq!(outcome("P.@.o..G..^.o"), (Status::Won, 0, 1));
        assert_eq!(outcome("P.@.o..^..G.o"), (Status::Dead, 1, 1));
    }

    #[test]
    fn a_fast_walker_or_shot_never_passes_through_him() {
        let settings = "[tuning]\nrun_speed = 60\nbody = [0.125, 0.875]\n[legend]\ne = { kind = 'walker', speed = 60 }\n\
                        T = { kind = 'sentry', speed = 60, range = 40, aim = 0.05 }";
        for (gap, enemy, inputs) in
            (20..30).flat_map(|gap| [(gap, 'e', "20,R"), (gap, 'T', "40"), (gap, 'T', "1,L 44")])
        {
            let grid = format!("#@{}{enemy} {}", ".".repeat(gap), "#".repeat(gap + 3));
            assert!(end(&level(settings, &grid), inputs).deaths() > 0, "{gap} {enemy} {inputs}");
        }
    }

    #[test]
    fn a_sentry_neither_sees_nor_shoots_through_a_thin_door_or_a_seam() {
        let sentry =
            "[legend]\nT = { kind = 'sentry', speed = 60, aim = 0.05 }\nD = { kind = 'door', size = [0.0625, 1] }";
        let grids = (0..6)
            .map(|gap| format!("T.{}D..@ ###########", ".".repeat(gap)))
            .chain(["T.#. .#.. #.@. ####".into(), "T#. #@. ###".into()]);
        for grid in grids {
            let states = play(&level(sentry, &grid), "60");
            assert!(
                states.iter().flat_map(|state| state.of_kind("sentry")).all(|it| it.mode.to_string() == "idle"),
                "{grid}"
            );
        }
        let state = end(&level(sentry, "..D..@ ######"), "0");
        let shot = boxhop::rules::Area::new([TILE, TILE / 2].into(), [9, 9].into());
        let flown = boxhop::Scene::new(&state, boxhop::Buttons::NONE).fly(shot, [3 * TILE, 0].into());
        assert!((TILE / 2..TILE).contains(&flown.x));
    }

    #[test]
    fn a_spring_that_he_rises_into_moves_him_by_his_speed_and_to_its_usual_height() {
        for (height, body) in [(6.0, 0.875), (1.0, 0.875), (12.0, 0.125), (6.0, 2.0)] {
            let settings =
                format!("[tuning]\nbody = [0.75, {body}]\n[legend]\nS = {{ kind = 'spring', height = {height} }}");
            let states = play(&level(&settings, &format!("{} S = . @ #", ". ".repeat(16))), "70,J");
            let rise: Vec<_> = states.iter().skip(1).take_while(|state| state.guy().moved.y < 0).collect();
            assert!(rise.iter().all(|state| state.guy().moved.y == state.guy().velocity.y), "{height} {body}");
            let top = tiles(rise[rise.len() - 1].guy().body().max.y);
            assert!((top - (17.0 - 0.375 - height)).abs() < 0.02, "{height} {body}: {top}");
        }
    }
}

mod respawns {
    use super::*;

    /// Where he is at rest long after `inputs` have killed him once.
    #[track_caller]
    fn comes_back_at(text: &str, inputs: &str) -> i32 {
        let last = end(text, &format!("{inputs} 900"));
        assert_eq!((last.deaths(), last.status()), (1, Status::Playing));
        column(&last)
    }

    #[test]
    fn he_comes_back_at_the_last_checkpoint_where_he_can_live() {
        let over_a_pit = format!("......CCCCC........ @.C...............G ####{}#", ".".repeat(14));
        assert_eq!(comes_back_at(&level("", &over_a_pit), "18,R 6,R,J 16,R"), 2);
        let legend = "[legend]\nc = 'crumble'\nW = { kind = 'swarm', speed = 50, range = 1.5 }";
        let on_a_crumb = format!("@.C...... ####..... {} ......C.. ......c..", ". ".repeat(8));
        assert_eq!(comes_back_at(&level(legend, &on_a_crumb), "32,R 80"), 2);
        assert_eq!(comes_back_at(&level(legend, "@....C.W ########"), "30,R"), 0);
    }

    #[test]
    fn a_checkpoint_from_which_he_can_steer_to_safety_counts() {
        let states = play(&level("", "@ . C . . . . ....#"), "90");
        let back = states.iter().find(|state| state.deaths() == 1 && state.status() == Status::Playing).unwrap();
        assert_eq!(back.guy().body().max.y, 3 * TILE);
    }

    #[test]
    fn a_script_that_kills_him_while_it_steers_does_so_once() {
        for (seconds, run) in [(2, 3), (9, 3), (9, 60)] {
            let settings =
                format!("legend.D = {{ kind = 'director', script = ['steer right', 'wait {seconds}', 'release'] }}");
            let pit = level(&settings, &format!("D@{}G {}", ".".repeat(run + 9), "#".repeat(run)));
            assert!(comes_back_at(&pit, "0") < run as i32);
        }
    }

    #[test]
    fn a_script_is_not_begun_again_where_it_would_march_him_to_his_death() {
        let scripted = |pause: f64, ground: &str| {
            let script = format!("['wait {pause}', 'steer right', 'wait 0.5', 'release', 'wait at 19']");
            level(
                &format!("legend.D = {{ kind = 'director', script = {script} }}"),
                &format!("D @........C.........G {ground}"),
            )
        };
        for pause in [0.0, 4.0] {
            let inputs = format!("{} 45,R", pause * 60.0 + 40.0);
            assert_eq!(comes_back_at(&scripted(pause, "###########......###"), &inputs), 9);
        }
        assert_eq!(comes_back_at(&scripted(0.0, "################...#"), "100,R"), 15);
    }
}
