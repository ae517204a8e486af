//! Powers, switches, crates, portals and the other things that a level is built of, through the public API.

use crate::common;
use crate::common::text;
use boxhop::engine::{Drawable, Viewport};
use boxhop::rules::{Area, Solidity, TILE, tiles};
use boxhop::{Entity, GameState, Status, Story};

const LEGEND: &str = "[legend]\nX = 'crate'\nD = 'door'\nk = 'key'\ns = 'switch'\n_ = { kind = 'switch', held = true }\n\
                      r = { kind = 'refill', back = 1 }\nI = 'ice'\n'~' = 'water'\n'>' = 'conveyor'\n'<' = { kind = 'conveyor', speed = -9 }";

/// `more` follows the usual legend, so it can add to it and then begin a `[tuning]`.
fn story(more: &str, grid: &str, inputs: &str) -> Story {
    common::story(&format!("{LEGEND}\n{more}"), grid, inputs)
}

fn the<'a>(kind: &str, state: &'a GameState) -> &'a Entity {
    state.of_kind(kind).next().unwrap()
}

fn x(entity: &Entity) -> f64 {
    tiles(entity.position.x)
}

fn feet(entity: &Entity) -> f64 {
    tiles(entity.body().max.y)
}

fn highest(states: &[GameState]) -> f64 {
    states.iter().map(|state| feet(state.guy())).fold(f64::MAX, f64::min)
}

fn words(state: &GameState) -> String {
    let picture = boxhop::view(state, &boxhop::show::ViewState::new(state), Viewport::WINDOW, 1.0);
    picture
        .shapes
        .iter()
        .filter_map(|shape| if let Drawable::Text(text) = shape { Some(text.text.clone() + "|") } else { None })
        .collect()
}

mod powers {
    use super::*;

    fn with_power(gives: &str, inputs: &str) -> Story {
        story(&format!("p = {{ kind = 'power', {gives} }}"), &format!("{} @p..^ #####", "..... ".repeat(12)), inputs)
    }

    #[test]
    fn each_gives_its_move_which_lasts_through_a_death() {
        let has =
            |gives, inputs: &str, cue| [0, 25].map(|run| with_power(gives, &format!("{run},R 40 {inputs}")).count(cue));
        assert_eq!(has("air_jumps = 2", "9,J 1 9,J 1 9,J 1 9,J", "air jump"), [0, 2]);
        assert_eq!(has("dash = true", "1,L,X", "dash"), [0, 1]);
        assert_eq!(has("dashes = 2", "20,J 1,L,X 17 1,L,X", "dash"), [0, 2]);
        let jumped = with_power("jump_height = 7.5", "25,R 40 70,J");
        assert!(jumped.end().deaths() == 1 && (13.0 - highest(&jumped.states) - 7.5).abs() < 1.0 / 16.0);
        assert!(with_power("wall_jump = true", "25,R 40").end().tuning().wall_jump);
    }

    #[test]
    fn a_higher_jump_leaves_springs_as_they_were() {
        let bounced = story(
            "p = { kind = 'power', jump_height = 9 }\nS = 'spring'",
            &format!("{} @p.S# #####", ". ".repeat(9)),
            "70,R",
        );
        assert!((highest(&bounced.states) - (10.0 - 0.375 - 6.0)).abs() < 0.01);
    }

    #[test]
    fn one_that_gives_nothing_is_an_error() {
        for gives in ["", ", dash = false", ", ability = 'flight'"] {
            assert!(
                boxhop::start(&text(&format!("legend.p = {{ kind = 'power'{gives} }}"), "@p ##")).is_err(),
                "{gives}"
            );
        }
    }

    #[test]
    fn what_he_holds_is_shown() {
        let taken = story(
            "p = { kind = 'power', dash = true }\nb = { kind = 'key', tag = 'Blue' }",
            "@.....p.b...................... ###############################",
            "200,R",
        );
        assert!(
            !words(&taken.states[0]).contains("key") && words(taken.end()).contains("+ dash|blue key|"),
            "{}",
            words(taken.end())
        );
    }

    #[test]
    fn a_refill_gives_back_what_he_has_spent_and_returns_after_its_time() {
        let hovering = |inputs: &str| {
            story("[tuning]\nair_jumps = 1\ndash = true\nmax_fall = 1", &format!("# @ r {}", ". ".repeat(31)), inputs)
        };
        assert_eq!(hovering("90").count("refill"), 0);
        let spent = hovering(&"20 1,X ".repeat(5));
        assert_eq!((spent.ticks_of("dash").len(), spent.ticks_of("refill")), (3, vec![22, 82]));
        assert_eq!(hovering("20 1,J 9 1,J 9 1,J").count("air jump"), 2);
    }
}

mod switches {
    use super::*;

    #[test]
    fn one_opens_its_door_at_once_and_for_good() {
        let pressed = story("", "@.s.^...........D.G ###################", "40,R 40");
        assert_eq!((pressed.end().deaths(), the("door", pressed.end()).solidity), (1, Solidity::None));
        assert_eq!(pressed.ticks_of("door"), [pressed.ticks_of("press")[0] + 1]);
    }

    #[test]
    fn a_held_one_lets_its_door_shut_as_soon_as_that_is_clear() {
        let left = story("", "@._...D.G #########", "90,R");
        assert_eq!((left.count("door"), left.count("shut"), left.end().guy().body().max.x), (1, 1, 6 * TILE));
        let lingering = story("[tuning]\nrun_speed = 3", "@_D...G #######", "42,R 90 60,R");
        assert!(
            lingering.ticks_of("release")[0] < 50
                && lingering.ticks_of("shut")[0] > 132
                && lingering.end().deaths() == 0
        );
    }

    #[test]
    fn a_crate_holds_one_down() {
        let pushed = story("", ". . @.X._#.D.G ##########", "60,R 20,L 60");
        assert_eq!((x(the("crate", pushed.end())), the("door", pushed.end()).solidity), (4.0, Solidity::None));
    }

    #[test]
    fn a_door_opens_for_its_coins_and_with_a_tag_needs_both() {
        let wins = |door, row| {
            story(&format!("'$' = {{ kind = 'door', {door} }}"), &format!("{row}$.G #########"), "90,R").end().status()
                == Status::Won
        };
        assert_eq!([wins("coins = 2", "@.o.o."), wins("coins = 3", "@.o.ok")], [true, false]);
        assert_eq!([wins("coins = 2, tag = ''", "@.o.o."), wins("coins = 2, tag = ''", "@.o.ok")], [false, true]);
    }

    #[test]
    fn a_platform_waits_for_its_tag_or_for_his_feet() {
        for (waits, row) in [("tag = ''", "@..s...."), ("on_touch = true", "@.......")] {
            let riding = story(
                &format!("P = {{ kind = 'platform', to = [6, 0], {waits} }}"),
                &format!("{row} ####P..........."),
                "100 27,R 120",
            );
            assert_eq!(x(the("platform", &riding.states[105])), 4.0);
            assert!(
                x(the("platform", riding.end())) > 9.0 && riding.end().guy().grounded && riding.count("start") == 1,
                "{waits}"
            );
        }
    }
}

mod crates {
    use super::*;

    fn bodies(state: &GameState) -> Vec<Area> {
        state.of_kind("crate").map(Entity::body).collect()
    }

    #[test]
    fn he_pushes_one_at_a_steady_speed_until_it_is_flush_with_a_wall_or_another() {
        for (row, end) in [("@.X........#", 10.0), ("@.X.......X.", 9.0)] {
            let pushed = story("", &format!("{row} ############"), "200,R");
            assert!(
                pushed.states[20..70]
                    .iter()
                    .all(|state| state.guy().moved.x == 384 && the("crate", state).moved.x == 384)
            );
            assert_eq!((x(the("crate", pushed.end())), tiles(pushed.end().guy().body().max.x)), (end, end));
        }
    }

    #[test]
    fn one_falls_into_a_hole_of_its_own_size_and_he_walks_over_it() {
        for speed in [3.0, 7.0, 11.25, 60.0] {
            let filled = story(&format!("[tuning]\nrun_speed = {speed}"), "@.X.....G #####.### #########", "300,R");
            assert_eq!(
                (filled.end().status(), bodies(filled.end())),
                (Status::Won, vec![Area::of_cell([5, 1].into())]),
                "{speed}"
            );
        }
    }

    #[test]
    fn he_stands_on_one_and_a_death_puts_it_back() {
        assert_eq!(feet(story("", "@ . X . #", "60").end().guy()), 3.0);
        let lost = story("", "@.X.. ###..", "60,R 60");
        assert_eq!((lost.end().deaths(), bodies(lost.end())), (1, bodies(&lost.states[0])));
    }

    #[test]
    fn a_row_with_a_stack_and_the_guy_on_it_rides_a_platform_any_way_at_any_speed() {
        let (air, indent) = (format!("{} ", ".".repeat(44)).repeat(15), ".".repeat(18));
        let grid = format!("{air} {indent}.@ {indent}.XX {indent}XXX {indent}P {air}");
        for to in ["[12, 0]", "[-12, 0]", "[0, 12]", "[0, -12]", "[9, -7]", "[-5, 11]"] {
            for extra in ["period = 5", "period = 0.2", "period = 0.5, oneway = true"] {
                let riding = story(&format!("P = {{ kind = 'platform', to = {to}, {extra} }}"), &grid, "320");
                let seats = |state: &GameState| -> Vec<_> {
                    state
                        .of_kind("crate")
                        .chain([state.guy()])
                        .map(|it| it.position - the("platform", state).position)
                        .collect()
                };
                assert!(
                    riding.states.iter().all(|state| state.guy().grounded && seats(state) == seats(&riding.states[0])),
                    "{to} {extra}"
                );
            }
        }
    }

    #[test]
    fn a_platform_shoves_a_row_along_and_breaks_what_it_crushes() {
        let shoved = |row| {
            story(
                "P = { kind = 'platform', to = [4, 0], period = 2, size = [1, 1] }",
                &format!("{row} ############"),
                "60",
            )
        };
        assert_eq!(
            bodies(shoved("P.XXX......@").end()).iter().map(|it| it.min.x / TILE).collect::<Vec<_>>(),
            [5, 6, 7]
        );
        assert_eq!(shoved("P.XX.#.....@").count("crumble"), 2);
    }

    #[test]
    fn a_belt_lines_them_up_against_a_wall_unbroken() {
        let lined = story("", "@.X.X..X..# #>>>>>>>>>#", "300");
        assert_eq!(
            (lined.count("crumble"), bodies(lined.end()).iter().map(|it| x(&Entity::new(*it))).collect::<Vec<_>>()),
            (0, vec![7.0, 8.0, 9.0])
        );
    }

    #[test]
    fn a_big_one_stands_on_the_floor_that_it_was_typed_on() {
        let big = story("B = { kind = 'crate', size = [2, 2] }", "..... @.B.. #####", "9");
        assert_eq!(bodies(big.end()), [Area::new([2 * TILE, 0].into(), [2 * TILE; 2].into())]);
    }
}

mod portals {
    use super::*;

    const PAIR: &str = "a = { kind = 'portal', to = [8, -2] }\nb = { kind = 'portal', to = [-8, 2] }";

    #[test]
    fn one_moves_him_by_its_offset_with_his_speed_and_past_all_between() {
        let through = story(PAIR, "..........b.... ....o#^#.###### @.a..#o........ ###############", "25,R");
        let [tick] = through.ticks_of("warp")[..] else { panic!("{:?}", through.ticks_of("warp")) };
        let [before, after] = [tick - 1, tick].map(|tick| through.states[tick as usize].guy());
        assert_eq!(
            (after.position - before.position - after.moved, after.velocity),
            ([8 * TILE, -2 * TILE].into(), before.velocity)
        );
        assert_eq!((after.moved.x, through.end().coins(), through.end().deaths()), (768, 0, 0));
    }

    #[test]
    fn a_pair_leads_back_only_once_he_has_stepped_out() {
        let grid = "..........b.... .........###### @.a............ ###############";
        assert_eq!(["11,R 200", "25,R 25,L"].map(|inputs| story(PAIR, grid, inputs).count("warp")), [1, 2]);
    }

    #[test]
    fn it_waits_while_its_end_is_blocked() {
        let blocked = story(
            "a = { kind = 'portal', to = [6, 0] }\nP = { kind = 'platform', size = [3, 1], to = [5, 0], wait = 1 }",
            "@a#...P....... ##############",
            "130,R",
        );
        assert!(matches!(blocked.ticks_of("warp")[..], [tick] if tick > 60));
    }
}

#[test]
fn a_saw_follows_its_path_and_kills_at_any_speed() {
    for period in [4.0, 0.3, 0.05] {
        let sawn = story(
            &format!("W = {{ kind = 'saw', to = [-30, 0], period = {period} }}"),
            &format!("...........@{}W {}", ".".repeat(18), "#".repeat(31)),
            "100",
        );
        assert!(sawn.count("death") > 0, "{period}");
    }
    let above = story("W = { kind = 'saw', to = [-4, 0], period = 2 }", "....W ..@.. #####", "60");
    assert_eq!((x(the("saw", above.end())), above.count("death")), (0.0, 0));
}

#[test]
fn a_sideways_spring_throws_him_its_height_however_he_arrives_and_whatever_he_holds() {
    for (rows, inputs) in
        [("S.@ ###", "12,L 30"), ("S.@ ###", "40,L"), ("@ . S #", "40,L,J"), ("S..@ ####", "1,L,X 39,L")]
    {
        let thrown = story(
            "S = { kind = 'spring', direction = 'right' }\n[tuning]\ndash = true",
            &format!("{} . . {rows}{}", ".".repeat(20), "#".repeat(15)),
            inputs,
        );
        let last = *thrown.ticks_of("spring").last().unwrap() as usize;
        assert!(
            (x(thrown.states[last + 14].guy()) - x(thrown.states[last - 1].guy()) - 6.0).abs() < 0.01,
            "{rows} {inputs}"
        );
    }
}

mod terrain {
    use super::*;

    #[test]
    fn he_slides_on_ice() {
        let slide = |ground: &str| {
            let stopping = story("", &format!("@ {}", ground.repeat(40)), "60,R 90");
            x(stopping.end().guy()) - x(stopping.states[60].guy())
        };
        assert!(slide("#") < 0.5 && slide("I") > 3.5);
    }

    #[test]
    fn a_conveyor_carries_him_at_its_speed_and_a_jump_keeps_that() {
        let carried = |belt: &str, inputs| {
            x(story("", &format!(". . . . {}@ {}", ".".repeat(20), belt.repeat(40)), inputs).end().guy()) - 20.125
        };
        assert!((carried(">", "60") - 4.0).abs() < 0.01 && (carried("<", "60") + 9.0).abs() < 0.01);
        assert!((carried(">", "60,J") - 4.0).abs() < 0.1);
        assert_eq!(story("", "@..#. >>>>>", "90").end().guy().body().max.x, 3 * TILE);
    }

    const POOL: &str =
        "....... ....... ....... ....... @...... #~~~~## #~~~~## #~~~~## #~~~~## #~~~~## #~~~~## #######";

    #[test]
    fn in_water_he_sinks_slowly_and_each_press_of_jump_is_a_stroke() {
        let sinking = story("", POOL, "12,R 50");
        assert!((tiles(sinking.end().guy().velocity.y) * 60.0 - 3.0).abs() < 0.05 && sinking.count("splash") == 1);
        let stroking = story("", POOL, "14,R 200 9,J 9 9,J 9");
        assert!(
            feet(stroking.states[214].guy()) == 11.0
                && feet(stroking.end().guy()) < 8.0
                && stroking.count("stroke") == 1
        );
    }

    #[test]
    fn what_stands_in_it_leaves_no_hole() {
        let start = story("", "@.o....... #~oo~.o.C~ #~o^~##### ##########", "0");
        let is_wet = |cell: [i32; 2]| start.end().level().terrain().material(cell.into()) != 0;
        assert_eq!([[2, 1], [3, 1], [2, 2], [3, 2]].map(is_wet), [true; 4]);
        assert_eq!([[0, 0], [2, 0], [6, 1], [8, 1]].map(is_wet), [false; 4]);
        let under_a_rock = story("", "@... #~## #^^# ####", "0");
        assert_ne!(under_a_rock.end().level().terrain().material([2, 2].into()), 0);
    }

    #[test]
    fn he_leaps_out_of_it_on_to_a_bank() {
        let out = story("", POOL, &format!("14,R 200 {} 60,R", "12,R,J 1,R ".repeat(5)));
        assert_eq!((feet(out.end().guy()), out.end().guy().grounded), (5.0, true));
        assert!(highest(&out.states[214..]) < 4.0);
    }

    #[test]
    fn any_number_of_cells_is_no_entity_and_each_counts_in_the_digest() {
        let lake = |first: &str| {
            story("", &format!("@ {first}{}", format!("{} ", "~".repeat(500)).repeat(100)), "0").end().clone()
        };
        assert_eq!(lake("~").entities().count(), 1);
        assert_ne!(lake("~").level().digest(), lake(".").level().digest());
    }
}
