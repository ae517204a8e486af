//! `inspect --fit` finds a tuning that wins, and a legend can select by `object:ID` and take parameters with `from`.

use crate::common::Home;
use crate::common::folder::{assert_noted, assert_refused};
use crate::maps::{mark, object_layer, properties, read_on_floor, things};

/// Runs `--fit` on a text level whose `rows` are separated by spaces. Returns the `[tuning]` lines that it prints, and
/// its note. Asserts that a level with a goal can then be won.
fn fitted(rows: &str) -> (String, String) {
    let home = Home::new();
    home.write("a.txt", rows.replace(' ', "\n"));
    let ran = home.run("inspect a.txt --print-legend --fit").ok();
    let tuning = ran.out.split_once("[tuning]\n").map_or("", |(_, tuning)| tuning.trim()).to_owned();
    home.run("inspect a.txt --write-legend --fit").ok();
    assert!(tuning.is_empty() || !rows.contains('G') || home.run("check a.txt").code == Some(0));
    (tuning, ran.err)
}

#[test]
fn fit_prefers_the_lowest_jump_that_wins_and_otherwise_adds_a_move() {
    let cliff = |height: usize| format!(".... ...G {}@..# ####", "...# ".repeat(height - 1));
    assert_eq!(
        fitted(&cliff(5)),
        ("jump_height = 5.25".into(), "note: the player can win the level with jump_height = 5.25\n".into())
    );
    assert_eq!(fitted(&cliff(12)).0, "wall_jump = true");
    let gap = format!("{}@{}G #{}#", format!("{} ", ".".repeat(16)).repeat(2), ".".repeat(14), ".".repeat(14));
    assert_eq!(fitted(&gap).0, "air_jumps = 1");
}

#[test]
fn fit_adds_no_tuning_if_none_is_needed_or_none_helps() {
    assert_eq!(
        fitted("@..G ####"),
        ("".into(), "note: the player can win the level with the tuning that it has\n".into())
    );
    let (tuning, said) = fitted("@.#G ####");
    assert!(tuning.is_empty() && said.contains("no tuning was found"), "{said}");
    Home::new().run("inspect first-steps --fit").fails_with("--print-legend");
}

#[test]
fn with_no_goal_fit_reaches_what_the_strongest_moves_reach() {
    let sealed = "###..... #o#..... ###..ooo .....### .....### .....### @.o..### ########";
    assert_eq!(fitted(sealed).0, "jump_height = 4.25");
    assert_eq!(fitted("........ .....### .....### .....### @....### ########").0, "jump_height = 4.25");
}

#[test]
fn an_objects_id_beats_every_other_key() {
    let bats = object_layer("Air", &(mark(r#"id="3" class="Bat""#, [2, 0]) + &mark(r#"id="4" class="Bat""#, [3, 0])));
    let level = read_on_floor(&bats, "'class:Bat' = 'coin'\n'object:4' = 'goal'\n'object:9' = 'goal'").unwrap();
    assert_eq!(things(&level), ["coin 2,0 1x1", "goal 3,0 1x1"]);
    assert_noted(&level, &["`object:9` selects nothing"]);
}

#[test]
fn from_takes_a_parameter_from_a_property_with_another_name() {
    let lift =
        |own: &str| object_layer("Things", &format!(r#"<object class="Lift" width="20" height="10">{own}</object>"#));
    let legend = "'class:Lift' = { kind = 'platform', path = { from = 'waypoints' }, period = { from = 'Time' } }";
    let level = read_on_floor(&lift(&properties(&["Waypoints=2,0; 2,1", "Time=3", "period=900"])), legend).unwrap();
    assert_eq!(things(&level), ["platform 0,0 2x1 path=[[2,0],[2,1]] period=3 size=[2,1]"]);
    assert!(level.notes().all(|note| !note.contains("left out")), "{:?}", level.notes().collect::<Vec<_>>());

    let line = r#"<object id="5" x="0" y="0"><polyline points="0,0 30,0"/></object>"#;
    let refers = lift(r#"<properties><property name="Waypoints" type="object" value="5"/></properties>"#);
    let level = read_on_floor(&(refers + &object_layer("Ground", line)), legend).unwrap();
    assert_eq!(things(&level), ["platform 0,0 2x1 path=[[3,0]] size=[2,1]"]);
    assert_noted(&level, &["nothing that the legend key `class:Lift` selects has a field `Time`"]);
    assert_refused(read_on_floor(&lift(&properties(&["Waypoints=far"])), legend), &["`path`"]);
    assert_noted(&level, &["it only shows where another object goes"]);

    assert_refused(
        read_on_floor("", "'class:A' = { kind = 'walker', speed = { form = 'x' } }"),
        &["`speed` must be", "from ="],
    );
    assert_refused(read_on_floor("", "x = { kind = 'walker', speed = { from = 'x' } }"), &["a glyph has no fields"]);
}
