//! Using boxhop from Rust: changing the tuning, sending numbers, and calling updates directly in a test.

use boxhop::glam::ivec2;
use boxhop::rules::{
    Ability, Entity, Kind, Level, LevelSpec, Mail, Mode, Moves, Number, Parameter, Part, Problem, TILE, Value, When,
};
use boxhop::{Buttons, GameState, Scene, Status, format, kinds, step_with, update_guy};

use crate::common::{play_with, text};

#[test]
fn a_part_with_a_tag_opens_the_door_with_that_tag_in_any_letter_case() {
    for (in_rust, in_the_level) in [("boss", "boss"), ("Big Boss", "big BOSS")] {
        let boss = Kind::new("boss", &[], move |place| {
            let update = |boss: Entity, scene: &mut Scene| {
                assert_eq!(scene.tagged("BOSS").count() + scene.tagged("Big Boss").count(), 1);
                if scene.guy_touches(boss.body()) { boss.keep(Mode::TAKEN, scene.now()) } else { boss }
            };
            Ok(Part::new(Entity::new(place.area()), update, |_, _| {}).tag(in_rust))
        });
        let legend = format!("[legend]\nB = 'boss'\nD = {{ kind = 'door', tag = '{in_the_level}' }}");
        let states = play_with(&kinds::built_in().with(boss), &text(&legend, "@.B..D.G ########"), "60,R");
        assert_eq!(states[60].status(), Status::Won, "{in_rust}");
    }
}

/// Builds a level with `jump_height = 4` after making a `change` to its spec, and returns its stored settings as text. It
/// also checks that building the level again from its own spec gives the same level.
fn settings_after(change: impl FnOnce(&mut LevelSpec)) -> Result<String, Problem> {
    let kinds = kinds::built_in();
    let mut spec = format::parse_level(&text("tuning.jump_height = 4", ". . @ #"), &kinds)?;
    change(&mut spec);
    let level = Level::build(spec, &kinds)?;
    let again = Level::build(level.spec().clone(), &kinds)?;
    assert_eq!(again.tuning(), level.tuning());
    assert_eq!(again.digest(), level.digest());
    Ok(level.settings().iter().map(|(name, value)| format!("{name}={value} ")).collect())
}

/// Makes a parameter that has `value` and no position in a file.
fn typed(value: Value) -> Parameter {
    Parameter { value, place: None }
}

#[test]
fn a_setting_takes_effect_through_its_field_or_typed_or_set() {
    let changes: [fn(&mut LevelSpec); 4] = [
        |spec| spec.tuning.jump_height = 6.0,
        |spec| _ = spec.tuning.typed.insert("jump_height".into(), typed(Value::Number(6.0))),
        |spec| spec.tuning.typed.get_mut("jump_height").unwrap().value = Value::Number(6.0),
        |spec| spec.tuning.set("jump_height", Value::Number(6.0)),
    ];
    for change in changes {
        assert!(settings_after(change).unwrap().contains("jump_height=6 "));
    }
    let body = Value::List(vec![Value::Number(0.5), Value::Number(2.0)]);
    for (name, value) in [("coyote", Value::Number(0.3)), ("body", body), ("air_jumps", Value::Number(2.0))] {
        let expected = format!("{name}={value} ");
        assert!(settings_after(|spec| spec.tuning.set(name, value)).unwrap().contains(&expected), "{name}");
    }
}

#[test]
fn a_misspelt_setting_or_a_wrong_value_is_an_error() {
    for (name, value, words) in [
        ("jump_hieght", Value::Number(6.0), "jump_height"),
        ("coyote", Value::Flag(true), "`coyote` must be a number"),
        ("coyote", Value::Number(9.0), "`coyote` must be a number from 0 to 0.5 seconds"),
    ] {
        let by_set = settings_after(|spec| spec.tuning.set(name, value.clone())).unwrap_err();
        let by_typed = settings_after(|spec| _ = spec.tuning.typed.insert(name.into(), typed(value))).unwrap_err();
        assert!(by_set.cause.as_str().contains(words), "{by_set}");
        assert_eq!(by_typed.cause, by_set.cause, "{by_set}");
    }
}

/// Sends the player the number 1 under each of so many `names` in one tick, and returns the total that an ability reads.
fn sum_of_numbers(names: usize) -> i32 {
    const SUM: Number = Number::new("sum");
    let numbers = move || (0..names).map(|index| Number::new(&"abcdefghijklmnopqrst"[..=index]));
    let sender = Kind::new("sender", &[], move |place| {
        let update = move |sender: Entity, scene: &mut Scene| {
            for number in numbers() {
                scene.post_to_guy(Mail::number(number, 1));
            }
            sender
        };
        Ok(Part::new(Entity::new(place.area()), update, |_, _| {}))
    });
    let reader = Ability::new("reader", &[], move |_| {
        Ok(Moves::new().on(When::Start, move |guy| {
            let sum = numbers().map(|number| guy.scene.mail.numbers.get(number)).sum();
            guy.set(SUM, sum);
        }))
    });
    let kinds = kinds::built_in().with(sender).with_ability(reader);
    play_with(&kinds, &text("legend.S = 'sender'", "@S ##"), "1")[1].ability("reader").get(SUM)
}

#[test]
fn numbers_sent_under_fifteen_names_all_arrive() {
    assert_eq!([6, 15].map(sum_of_numbers), [6, 15]);
}

#[test]
#[should_panic(expected = "more than 15 names in one tick")]
fn sending_numbers_under_sixteen_names_panics() {
    sum_of_numbers(16);
}

/// Starts a level with the given `tuning`, where the player stands on a short ledge high above a floor.
fn ledge(tuning: &str) -> GameState {
    let air = "..................... ".repeat(30);
    boxhop::start(&text(&format!("[tuning]\n{tuning}"), &format!(". . . . @ ## {air} #####################"))).unwrap()
}

#[test]
fn update_guy_in_a_loop_gives_the_same_guy_as_step_does() {
    // A jump in coyote time, one long after it, and two from the ground.
    for presses in [vec![12], vec![40], vec![0, 140]] {
        let start = ledge("");
        let mut state = start.clone();
        let mut guy = *start.guy();
        for tick in 0..200 {
            let is_held = presses.iter().any(|&press| (press..press + 9).contains(&tick));
            let buttons = if is_held { Buttons::RIGHT | Buttons::JUMP } else { Buttons::RIGHT };
            guy = update_guy(guy, &mut Scene::new(&start, buttons));
            state = step_with(&state, buttons);
            assert_eq!(guy, *state.guy(), "{presses:?} at tick {tick}");
        }
    }
}

#[test]
fn a_loop_on_one_scene_keeps_the_numbers_of_abilities() {
    let start = ledge("dash = true");
    let buttons = Buttons::RIGHT | Buttons::DASH;
    let mut scene = Scene::new(&start, buttons);
    let guy = (0..40).fold(*start.guy(), |guy, _| update_guy(guy, &mut scene));
    assert_eq!(guy, *boxhop::play(&start, "40,R,X").unwrap().end().guy());
}

#[test]
#[should_panic(expected = "use `step_with` or `boxhop::play`")]
fn a_loop_that_would_lose_the_numbers_of_abilities_says_what_to_use() {
    let start = ledge("dash = true");
    (0..2).fold(*start.guy(), |guy, _| update_guy(guy, &mut Scene::new(&start, Buttons::DASH)));
}

#[test]
fn any_entity_that_is_updated_in_a_loop_ages() {
    let start = boxhop::start(&text("legend.P = { kind = 'platform', to = [4, 0] }", "@P....... #########")).unwrap();
    let first = *start.of_kind("platform").next().unwrap();
    let platform = (0..50).fold(first, |platform, _| Scene::new(&start, Buttons::NONE).update(platform));
    assert_eq!(Some(&platform), boxhop::play(&start, "50").unwrap().end().of_kind("platform").next());
}

#[test]
fn a_test_can_arrange_a_state_which_prints_in_tiles() {
    let start = boxhop::start("......\n@.o.^G\n######").unwrap();
    let coin = *start.of_kind("coin").next().unwrap();
    let arranged = start.with(Entity { position: ivec2(3 * TILE, 0), grounded: false, ..*start.guy() });
    let printed = format!("{arranged:?}");
    assert!(printed.contains("position: [3.0, 0.0] tiles"), "{printed}");
    assert!(printed.ends_with("...@..\n..o.^G\n######\n"), "{printed}");
    assert_eq!(arranged.with(Entity { mode: Mode::TAKEN, ..coin }).coins(), 1);
    assert_eq!(boxhop::play(&arranged, "30").unwrap().end().guy().body().max.y, 2 * TILE);
}
