//! Each kind, and how kinds meet, through the public API.

mod from_rust;

use crate::common::{end, play, play_with};
use boxhop::rules::{Cue, Kind, Mail, Mode, Part, TILE, tiles};
use boxhop::{Buttons, Entity, GameState, Scene, Status, kinds, update_guy};

fn level(legend: &str, grid: &str) -> String {
    format!("+++\n[legend]\n{legend}\n+++\n{grid}")
}

fn the<'a>(kind: &str, state: &'a GameState) -> &'a Entity {
    state.of_kind(kind).next().unwrap()
}

fn mode(kind: &str, state: &GameState) -> String {
    the(kind, state).mode.to_string()
}

fn x(entity: &Entity) -> f64 {
    tiles(entity.position.x)
}

fn feet(state: &GameState) -> f64 {
    tiles(state.guy().body().max.y)
}

fn highest(states: &[GameState]) -> f64 {
    states.iter().map(feet).fold(f64::MAX, f64::min)
}

fn cues(states: &[GameState]) -> Vec<Cue> {
    states.windows(2).flat_map(|pair| pair[1].cues_since(&pair[0])).map(|(cue, _)| cue).collect()
}

#[test]
fn any_goal_wins_and_the_right_edge_wins_at_any_height() {
    assert_eq!(end("G.@.G\n#####", "30,L").status(), Status::Won);
    let edge = "+++\ngoal = 'right-edge'\n+++\n....\n....\n....\n@...\n####";
    let states = play(edge, "25,R,J");
    let won = states.iter().find(|state| state.status() == Status::Won).unwrap();
    assert_eq!(won.guy().body().max.x, 4 * TILE);
    assert!(feet(won) < 2.0);
}

#[test]
fn a_coin_counts_once_across_lives() {
    let states = play("@o.^\n####", "120,R");
    let last = states.last().unwrap();
    assert!(last.deaths() >= 2);
    assert_eq!((last.coins(), last.score()), (1, 100));
    assert_eq!(cues(&states).iter().filter(|&&cue| cue == Cue::Coin).count(), 1);
}

#[test]
fn he_respawns_at_the_checkpoint_that_he_touched_last() {
    let grid = "^.C.@.C.\n########";
    assert_eq!(x(end(grid, "20,R 50,L 40").guy()), 2.125);
}

#[test]
fn a_tall_checkpoint_cant_be_jumped_over_and_ends_at_a_roof() {
    let grid = ".........\n.........\n.........\n.........\n@...C....\n#########";
    let raised = |legend| mode("checkpoint", &end(&level(legend, grid), "50,R,J")) == "raised";
    assert_eq!([raised(""), raised("C = { kind = 'checkpoint', height = 5 }")], [false, true]);
    assert_eq!(
        the("checkpoint", &end(&level("C = { kind = 'checkpoint', height = 5 }", "@\n#\n.\nC\n#"), "0")).size.y,
        2 * TILE
    );
}

#[test]
fn a_checkpoint_where_he_doesnt_fit_moves_him_clear_with_a_note() {
    let wide = "+++\n[tuning]\nbody = [2, 1]\n+++\n^...@.C#\n########";
    let last = end(wide, "20,R 40,L 40");
    assert_eq!((last.deaths(), last.guy().body().max.x), (1, 7 * TILE));
    assert!(last.level().notes().any(|note| note.contains("checkpoint at [6, 0]")));
}

#[test]
fn a_respawn_resets_all_but_what_outlasts_a_death() {
    let grid = "...........\n@K.|.C.%^.e\n###########";
    let states = play(&level("K = 'key'\n'|' = 'door'\n'%' = 'coin'", grid), "50,R 40");
    let back =
        states.windows(2).find(|pair| pair[0].status() == Status::Dead && pair[1].status() == Status::Playing).unwrap();
    assert_eq!(
        ["key", "door", "checkpoint", "coin"].map(|kind| mode(kind, &back[1])),
        ["taken", "open", "raised", "taken"]
    );
    assert_eq!(the("walker", &back[1]).position, the("walker", &states[0]).position);
}

mod walker {
    use super::*;

    #[test]
    fn turns_at_walls_and_at_ledges() {
        let states = play("@.#..e..\n#.#####.", "400");
        let walked = states.iter().map(|state| the("walker", state).body());
        let whole = walked.reduce(|all, body| all.union(body)).unwrap();
        assert_eq!(whole.min.x, 3 * TILE);
        assert!((6.9..=7.0).contains(&tiles(whole.max.x)) && whole.max.y == TILE);
    }

    #[test]
    fn kills_from_the_side() {
        assert_eq!(end("@..e\n####", "50").deaths(), 1);
    }

    #[test]
    fn is_stomped_from_any_height_with_the_same_bounce() {
        for drop in [1, 2, 5, 40] {
            let grid = format!("{}@\n{}e\n#", ".\n".repeat(4), ".\n".repeat(drop));
            let states = play(
                &format!("+++\n[tuning]\nmax_fall = 60\n[legend]\ne = {{ kind = 'walker', speed = 0 }}\n+++\n{grid}"),
                "150",
            );
            let stomp = states.iter().position(|state| mode("walker", state) == "stomped").unwrap();
            let top = tiles(the("walker", &states[stomp]).position.y);
            assert!((top - highest(&states[stomp..]) - 2.5).abs() < 0.01, "from {drop}");
            assert_eq!((states[150].deaths(), states[150].score()), (0, 200));
        }
    }
}

mod platform {
    use super::*;

    fn platform(parameters: &str, grid: &str) -> String {
        level(&format!("P = {{ kind = 'platform', {parameters} }}"), grid)
    }

    #[test]
    fn goes_to_its_end_at_a_steady_speed_and_is_back_after_its_period() {
        let states = play(&platform("to = [6, 0], period = 4", "@.P........\n#"), "240");
        assert_eq!(
            [0, 30, 60, 120, 180, 240].map(|tick| x(the("platform", &states[tick]))),
            [2.0, 3.5, 5.0, 8.0, 5.0, 2.0]
        );
    }

    #[test]
    fn follows_a_path_and_waits_at_its_ends() {
        let states = play(&platform("path = [[2, 0], [2, 2]], period = 3, wait = 0.5", "@.P....\n#\n.\n."), "180");
        let corner = |tick: usize| (the("platform", &states[tick]).position / TILE).to_array();
        assert_eq!([30, 60, 90, 120, 150, 180].map(corner), [[2, 0], [4, 0], [4, 2], [4, 2], [4, 0], [2, 0]]);
    }

    #[test]
    fn carries_its_rider_any_way_at_any_speed_and_through_its_turn() {
        let air = format!("{}\n", ".".repeat(40)).repeat(15);
        let grid = format!("{air}{0}.@\n{0}P\n{air}", ".".repeat(18));
        for to in ["[12, 0]", "[-12, 0]", "[0, 12]", "[0, -12]", "[9, -7]", "[-5, 11]"] {
            for extra in ["period = 5", "period = 0.2", "period = 0.5, oneway = true"] {
                let states = play(&platform(&format!("to = {to}, {extra}"), &grid), "320");
                let seat = |state: &GameState| state.guy().position - the("platform", state).position;
                assert!(
                    states[1..].iter().all(|state| state.guy().grounded && seat(state) == seat(&states[0])),
                    "{to} {extra}"
                );
            }
        }
    }

    #[test]
    fn a_jump_keeps_its_speed_up_to_a_cap() {
        let grid = format!("{}.@\nP{}", ".\n".repeat(6), ".".repeat(200));
        let states = play(&platform("to = [30, 0], period = 10", &grid), "10 60,J");
        let seat = |state: &GameState| x(state.guy()) - x(the("platform", state));
        assert!(states[70].guy().grounded && (seat(&states[70]) - seat(&states[0])).abs() < 0.15);
        let flung = end(&platform("to = [150, 0], period = 6", &grid), "10 5,J");
        assert_eq!((tiles(flung.guy().velocity.x) * 60.0).round(), 12.0);
    }

    #[test]
    fn a_one_way_platform_picks_up_a_standing_or_a_falling_guy() {
        let rising = "to = [0, -5], period = 2, oneway = true";
        for grid in ["...\n...\n...\n...\n.@.\n###\nP..", "...\n.@.\n...\n...\n...\n...\nP.."] {
            let last = end(&platform(rising, grid), "60");
            assert_eq!((feet(&last), last.guy().grounded), (1.0, true), "{grid}");
        }
    }

    #[test]
    fn a_one_way_platform_lets_him_up_through_it_and_never_crushes() {
        assert_eq!(feet(&end(&platform("oneway = true", "...\n...\nP..\n...\n.@.\n###"), "60,J")), 2.0);
        assert_eq!(
            end(&platform("to = [0, -3], period = 2, oneway = true", "###\n...\n.@.\nP..\n###"), "120").deaths(),
            0
        );
    }

    #[test]
    fn down_and_jump_drops_him_through_a_one_way_platform_whichever_way_it_goes() {
        let grid = format!("{0}.@..\nP\n{0}{0}{0}####", ".\n".repeat(9));
        for (to, period) in [(0, 4), (-8, 4), (8, 16), (8, 8), (8, 2), (8, 1)] {
            let states =
                play(&platform(&format!("to = [0, {to}], period = {period}, oneway = true"), &grid), "10 1,D,J 25,D");
            assert!(states[11..].iter().all(|state| !state.guy().grounded), "{to} in {period}");
        }
    }

    #[test]
    fn pushes_him_and_against_a_solid_kills_him() {
        let pusher = "to = [4, 0], period = 2, size = [1, 1]";
        assert_eq!(x(end(&platform(pusher, "P.@....\n#######"), "60").guy()), 5.0);
        let states = play(&platform(pusher, "P.@.#..\n#######"), "60");
        assert_eq!(states[60].deaths(), 1);
        assert!(states.iter().all(|state| state.guy().body().max.x <= 4 * TILE));
        assert_eq!(end(&platform("to = [0, 2], period = 2", "P..\n...\n.@.\n###"), "60").deaths(), 1);
    }

    #[test]
    fn carried_into_a_wall_he_stops_and_it_goes_on() {
        let last = end(&platform("to = [2, 0], period = 2, size = [4, 0.5]", "..@#....\nP......."), "60");
        assert_eq!((last.guy().body().max.x, x(the("platform", &last)), last.deaths()), (3 * TILE, 2.0, 0));
    }
}

#[test]
fn a_spring_throws_him_to_one_height_however_he_arrives() {
    let air = "...\n".repeat(9);
    let arrivals = [
        ("...\n...\n@S#", "60,R"),
        ("...\n...\n@S#", "5,R 55,R,J"),
        (".@.\n...\n.S.", "70"),
        (".@.\n...\n.S.", "12 58,J"),
    ];
    for (grid, inputs) in arrivals {
        let states = play(&level("S = 'spring'", &format!("{air}{grid}\n###")), inputs);
        assert!((highest(&states) - (12.0 - 0.375 - 6.0)).abs() < 0.01, "{grid} {inputs}");
    }
}

#[test]
fn a_crumbling_block_gives_way_and_comes_back_once_he_is_clear() {
    let states = play(&level("'%' = { kind = 'crumble', delay = 0.5, back = 1 }", "@\n%\n.\n#"), "120");
    assert_eq!([20, 40, 80, 100].map(|tick| mode("crumble", &states[tick])), ["shaking", "gone", "gone", "idle"]);
    assert_eq!((feet(&states[30]), feet(&states[120])), (1.0, 3.0));
    let wedged = end(&level("'%' = { kind = 'crumble', back = 0.5 }", "@\n%\n#"), "200");
    assert_eq!((mode("crumble", &wedged).as_str(), wedged.deaths()), ("gone", 0));
}

#[test]
fn a_door_opens_only_for_a_key_with_its_tag() {
    let legend =
        "a = { kind = 'key', tag = 'red' }\nb = { kind = 'key', tag = 'blue' }\nA = { kind = 'door', tag = 'Red' }";
    assert_eq!(end(&level(legend, "@a..A.G\n#######"), "60,R").status(), Status::Won);
    assert_eq!(end(&level(legend, "@b..A.G\n#######"), "60,R").guy().body().max.x, 4 * TILE);
}

#[test]
fn fireflies_that_are_led_home_open_a_door_as_a_key_does() {
    let legend = "F = { kind = 'flock', to = [8, 0] }\n'|' = { kind = 'door', size = [1, 2] }";
    let grid = "......F...........|..\n@...................G\n#####################";
    assert_eq!(end(&level(legend, grid), "200,R").status(), Status::Won);
    assert_eq!(end(&level(&legend.replace("[8, 0]", "[-6, -9]"), grid), "200,R").status(), Status::Playing);
}

#[test]
fn a_swarm_sleeps_until_he_is_near_then_hunts_him_through_walls() {
    let hunted = level("W = { kind = 'swarm', range = 4 }", "@.....#..W\n##########");
    assert_eq!(mode("swarm", &end(&hunted, "200")), "idle");
    assert_eq!(end(&hunted, "75,R").deaths(), 1);
}

#[test]
fn a_sentry_shoots_only_at_a_guy_that_it_can_see() {
    let sentry = |grid| level("Y = 'sentry'", grid);
    let seen = play(&sentry("@.....Y\n#######"), "90");
    assert_eq!((mode("sentry", &seen[5]).as_str(), seen[90].deaths()), ("aim", 1));
    assert!(cues(&seen).contains(&Cue::Shot));
    for unseen in ["@..#..Y\n#######", "@.............Y\n###############"] {
        assert_eq!(mode("sentry", &end(&sentry(unseen), "90")), "idle");
    }
    assert_eq!(end(&sentry(".\n.\n.\n@.....Y\n#######"), "60 40,J").deaths(), 0, "a shot can be jumped");
}

mod director {
    use boxhop::engine::{Drawable, Viewport};
    use boxhop::show::ViewState;

    use super::*;

    fn scripted(script: &str) -> String {
        level(
            &format!("D = {{ kind = 'director', script = {script} }}"),
            &format!("@.......D{}^\n{}", ".".repeat(90), "#".repeat(100)),
        )
    }

    fn said(state: &GameState) -> String {
        let picture = boxhop::view(state, &ViewState::new(state), Viewport::WINDOW, 1.0);
        picture
            .shapes
            .iter()
            .filter_map(|shape| if let Drawable::Text(text) = shape { Some(text.text.as_str()) } else { None })
            .collect()
    }

    #[test]
    fn a_tutorial_waits_for_a_time_a_button_and_a_place() {
        let script = "['say One', 'wait 1', 'say Two', 'wait for jump', 'say Three', 'wait here', 'say Four']";
        let states = play(&scripted(script), "100 1,J 50 60,R 200");
        assert_eq!([30, 90, 140, 210, 410].map(|tick| said(&states[tick])), ["One", "Two", "Three", "Four", ""]);
    }

    #[test]
    fn a_cutscene_steers_the_guy_whatever_the_player_holds_then_lets_go() {
        let states =
            play(&scripted("['steer right', 'wait 1', 'steer jump', 'wait 0.1', 'steer', 'wait 1']"), "126,L 30,L");
        assert!(x(states[60].guy()) > 10.0 && cues(&states).contains(&Cue::Jump));
        assert_eq!(x(states[100].guy()), x(states[126].guy()));
        assert!(x(states[156].guy()) < x(states[126].guy()) - 4.0);
    }

    #[test]
    fn it_moves_the_camera() {
        let states = play(&scripted("['camera 60 0', 'wait 3', 'camera']"), "400");
        let mut stage = ViewState::new(&states[0]);
        let middles: Vec<f32> = (states.iter())
            .map(|state| {
                stage.update(state, &[]);
                stage.transform(state, Viewport::WINDOW, 1.0).visible_rect().centre().x / 16.0
            })
            .collect();
        assert!((middles[175] - 60.5).abs() < 0.1 && middles[400] < 15.0, "{} {}", middles[175], middles[400]);
    }

    #[test]
    fn a_death_restarts_it_unless_it_has_finished() {
        let after_a_death = |script| said(&end(&scripted(script), "540,R 30"));
        assert_eq!(after_a_death("['say First', 'wait 1', 'say Second', 'wait 60']"), "First");
        assert_eq!(after_a_death("['say First', 'wait 1']"), "");
    }

    #[test]
    fn after_a_death_it_catches_up_with_a_guy_at_a_checkpoint() {
        let text = scripted("['say A', 'wait at 9', 'say B', 'wait at 20', 'say C', 'wait at 3', 'say D']")
            .replace(".....^", "C....^");
        let states = play(&text, "540,R 60");
        assert_eq!(states[600].deaths(), 1);
        assert!(
            states[200..].iter().all(|state| ["C", ""].contains(&said(state).as_str())) && said(&states[600]) == "C"
        );
    }

    #[test]
    fn a_bad_line_is_named() {
        for (script, cause) in [
            ("['say Hi', 'wiat 1']", "`wiat 1` as its line 2"),
            ("'steer north'", "left, right"),
            ("'camera 500 0'", "outside"),
        ] {
            let problem = boxhop::start(&scripted(script)).unwrap_err().to_string();
            assert!(problem.starts_with("level:3:") && problem.contains(cause), "{problem}");
        }
    }

    #[test]
    fn a_sign_speaks_while_he_is_near() {
        let sign = level("S = { kind = 'sign', text = 'Hello' }", "@.......S\n#########");
        assert_eq!((said(&end(&sign, "5")), said(&end(&sign, "60,R"))), (String::new(), "Hello".into()));
    }
}

mod mail {
    use super::*;

    #[test]
    fn a_wrapper_round_update_guy_changes_the_rules() {
        fn shielded(guy: Entity, scene: &mut Scene) -> Entity {
            scene.mail.hurt = false;
            update_guy(guy, scene)
        }
        let states = play_with(&kinds::built_in().with(kinds::guy(shielded)), "@..e..G\n#######", "60,R");
        assert_eq!((states[60].status(), states[60].deaths()), (Status::Won, 0));
    }

    #[test]
    fn a_new_kind_can_hurt_a_walker_which_reads_it_in_the_next_tick() {
        let zapper = Kind::new("zapper", &[], |place| {
            let update = |zapper: Entity, scene: &mut Scene| {
                let walkers: Vec<_> = scene.of_kind("walker").map(|walker| walker.id).collect();
                walkers.into_iter().for_each(|walker| scene.post(walker, Mail::HURT));
                zapper
            };
            Ok(Part::new(place.standing([1.0, 1.0]), update, |_, _| {}))
        });
        let states = play_with(&kinds::built_in().with(zapper), &level("Z = 'zapper'", "@.Z..e\n######"), "2");
        assert_eq!([1, 2].map(|tick| the("walker", &states[tick]).mode == Mode::DEAD), [false, true]);
    }

    #[test]
    fn of_two_bounces_the_stronger_counts_in_either_order() {
        let legend = "a = { kind = 'spring', height = 3 }\nb = { kind = 'spring', height = 7 }";
        let tops = ["ab", "ba"].map(|springs| {
            let text = level(legend, &format!("{}@.\n..\n{springs}\n##", "..\n".repeat(9)));
            highest(&play(&text.replace("[legend]", "[tuning]\nbody = [2, 1]\n[legend]"), "70"))
        });
        assert!(tops[0] == tops[1] && tops[0] < 5.0, "{tops:?}");
    }

    #[test]
    fn an_update_can_be_tested_by_itself() {
        let state = boxhop::start("@\n#").unwrap();
        let mut scene = Scene::new(&state, Buttons::NONE);
        scene.mail = Mail::HURT;
        assert_eq!(update_guy(*state.guy(), &mut scene).mode, Mode::DEAD);
    }
}

#[test]
fn a_sprites_frames_last_a_tenth_of_a_second_and_a_taken_coin_shows_none() {
    use boxhop::engine::{Drawable, Image, Picture, Viewport};
    let kinds = kinds::built_in();
    let mut spec = boxhop::format::parse_level("@.......o\n#########", &kinds).unwrap();
    let image = Image::from_picture(&Picture::default(), [3, 1].into(), 1.0).into();
    let sheet = boxhop::rules::SpriteSheet { image, frame: [1, 1].into(), frames: vec![0, 1, 2], modes: [].into() };
    spec.look.sprites.insert("coin".into(), sheet);
    let start = GameState::new(boxhop::rules::Level::build(spec, &kinds).unwrap());
    let frame_after = |ticks| {
        let state = (0..ticks).fold(start.clone(), |state, _| boxhop::step_with(&state, Buttons::RIGHT));
        let shapes = boxhop::view(&state, &boxhop::show::ViewState::new(&state), Viewport::WINDOW, 1.0).shapes;
        shapes.iter().find_map(|shape| if let Drawable::Sprite(sprite) = shape { Some(sprite.corner.x) } else { None })
    };
    assert_eq!(
        [0, 5, 6, 11, 12, 18, 90].map(frame_after),
        [Some(0), Some(0), Some(1), Some(1), Some(2), Some(0), None]
    );
}

#[test]
fn an_unknown_kind_or_parameter_lists_the_known_ones() {
    let problem = |legend| boxhop::start(&level(legend, "@P\n##")).unwrap_err().to_string();
    assert!(problem("P = 'platfrom'").contains("did you mean `platform`? Known: empty, solid"));
    assert!(problem("P = { kind = 'spring', hieght = 2 }").contains("did you mean `height`? Known: height"));
    assert!(
        problem("P = { kind = 'spring', height = -2 }").starts_with("level:3:33: the `height` of a spring must be")
    );
}

#[test]
fn a_swarm_on_a_leash_keeps_up() {
    let behind = |leash: &str| {
        let state = end(
            &level(&format!("W = {{ kind = 'swarm', speed = 2{leash} }}"), &format!("W..@\n{}", "#".repeat(99))),
            "300,R",
        );
        tiles(state.guy().position.x - state.of_kind("swarm").next().unwrap().position.x)
    };
    assert!(behind("") > 40.0 && (9.0..11.0).contains(&behind(", leash = 9")));
}

#[test]
fn a_crusher_and_a_sentrys_aim_are_heard_and_a_ferry_is_not() {
    let heard = |thing: &str| {
        let story =
            boxhop::Story { states: play(&level(&format!("T = {{ {thing} }}"), "...T\n.\n.\n.\n@\n########"), "100") };
        Vec::from_iter(story.happenings().map(|(_, name)| name).take(1))
    };
    assert_eq!(heard("kind = 'platform', to = [0, 3], size = [2, 2], period = 2, wait = 0.6"), ["slam"]);
    assert_eq!(heard("kind = 'platform', to = [0, 3], period = 2, wait = 0.6"), [""; 0]);
    assert_eq!(heard("kind = 'sentry'"), ["aim"]);
}

#[test]
fn one_that_dozes_is_updated_only_near_the_guy() {
    let counter = Kind::new("counter", &[], |place| {
        let count = |it: Entity, _: &mut Scene| Entity { memo: [it.memo[0] + 1, 0, 0], ..it };
        Ok(Part::new(Entity::new(place.area()), count, |_, _| {}).dozes([Mode::IDLE; 2], place.area()))
    });
    let states = play_with(&kinds::built_in().with(counter), &level("c = 'counter'", "@...c....\n#########"), "60,R");
    let touches = states[..60].iter().filter(|state| state.guy_touches(the("counter", state).body())).count();
    assert!(touches > 3 && the("counter", &states[60]).memo[0] == touches as i32, "{touches}");
}
