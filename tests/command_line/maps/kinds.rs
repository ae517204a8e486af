//! An object whose class names a kind becomes that kind, with its properties as the parameters.

use boxhop::{Buttons, GameState, Status, kinds, step_with};

use crate::common::folder::{assert_noted, assert_refused, grid};
use crate::maps::{object_layer, properties, read_on_floor, things, tile_layer};

/// Returns an object layer with a box of 2 x 1 tiles that has this `class` and XML `content`, followed by `more`
/// objects.
fn placed(class: &str, content: &str, more: &str) -> String {
    let object = format!(r#"<object id="1" type="{class}" x="10" y="10" width="20" height="10">{content}</object>"#);
    object_layer("Platforms", &(object + more))
}

/// Describes the first thing in the level that is read from `body` on a floor, with the lines of a `legend`.
fn first_thing(body: &str, legend: &str) -> String {
    things(&read_on_floor(body, legend).unwrap()).remove(0)
}

#[test]
fn every_kind_can_be_placed_by_its_class() {
    for kind in kinds::built_in().placeable().filter(|kind| kind.tile().is_none()) {
        let content = properties(match kind.name() {
            "platform" | "portal" | "saw" => &["to=1,0"],
            "power" => &["dash=true"],
            "switch" | "door" => &["tag=red"],
            _ => &[],
        });
        let class = if kind.is_table() { kind.name().into() } else { kind.name().to_uppercase() };
        let level = read_on_floor(&placed(&class, &content, ""), "").unwrap();
        assert!(things(&level)[0].starts_with(&format!("{} 1,1 2x1", kind.name())));
    }
}

#[test]
fn offsets_paths_and_sizes_can_be_typed_as_text_in_several_ways() {
    let cases = [
        ("to=2, -1", "size=[2,1] to=[2,-1]"),
        ("To=[2,-1]", "size=[2,1] to=[2,-1]"),
        ("to=(2 -1.5)", "size=[2,1] to=[2,-1.5]"),
        ("path=2,0", "path=[[2,0]] size=[2,1]"),
        ("path=2,0; 2,-1", "path=[[2,0],[2,-1]] size=[2,1]"),
        ("path=[[2, 0], [2, -1]]", "path=[[2,0],[2,-1]] size=[2,1]"),
        ("to=2,0&#10;2,-1", "path=[[2,0],[2,-1]] size=[2,1]"),
    ];
    for (typed, expected) in cases {
        assert_eq!(
            first_thing(&placed("platform", &properties(&[typed]), ""), ""),
            format!("platform 1,1 2x1 {expected}")
        );
    }
    let content = properties(&["to=1,0", "size=3x0.5", "oneway=True", "period= 2 ", "wait="]);
    assert!(first_thing(&placed("platform", &content, ""), "").ends_with("oneway=true period=2 size=[3,0.5] to=[1,0]"));
    assert!(first_thing(&placed("sign", &properties(&["text=1, 2"]), ""), "").ends_with(r#"text="1, 2""#));
    assert!(first_thing(&placed("sign", "<text>Hello</text>", ""), "").ends_with(r#"text="Hello""#));
}

#[test]
fn a_platforms_path_can_be_a_point_a_box_a_polyline_or_a_polygon() {
    let to_second = r#"<properties><property name="to" type="object" value="2"/></properties>"#;
    let cases = [
        (r#"x="50" y="5"><point/>"#, "size=[2,1] to=[3,-1]"),
        (r#"x="30" y="0" width="20" height="10">"#, "size=[2,1] to=[2,-1]"),
        (r#"x="20" y="15"><polyline points="0,0 20,0 20,-10"/>"#, "path=[[2,0],[2,-1]] size=[2,1]"),
        (r#"x="20" y="15"><polygon points="0,0 20,0 20,-10"/>"#, "path=[[2,0],[2,-1],[0,0]] size=[2,1]"),
    ];
    for (target, expected) in cases {
        let level =
            read_on_floor(&placed("platform", to_second, &format!(r#"<object id="2" {target}</object>"#)), "").unwrap();
        assert_eq!(things(&level), [format!("platform 1,1 2x1 {expected}")]);
        assert_eq!(grid(&level), "...... ...... ...... ######", "the path is no ledge");
        assert_noted(&level, &["only shows where another object goes"]);
    }
    assert_refused(read_on_floor(&placed("platform", to_second, ""), ""), &["map.tmx:1:", "`to` refers to an object"]);

    let line = r#"<polyline points="0,0 30,0"/>"#;
    let paced = placed("platform", &(properties(&["period=2"]) + line), "");
    assert_eq!(first_thing(&paced, ""), "platform 1,1 1x1 path=[[3,0]] period=2");
    assert_eq!(grid(&read_on_floor(&placed("platform", line, ""), "").unwrap()), "...... .===.. ...... ######");
}

#[test]
fn a_tiled_class_or_list_property_can_give_an_offset() {
    let values = [
        r#"type="class"><properties><property name="x" value="2"/></properties>"#,
        r#"type="list"><item type="float" value="2"/><item type="int" value="0"/>"#,
    ];
    for value in values {
        let content = format!(r#"<properties><property name="to" {value}</property></properties>"#);
        assert!(first_thing(&placed("MovingPlatform", &content, ""), "").ends_with("to=[2,0]"));
    }
}

#[test]
fn a_bad_parameter_is_an_error_only_if_the_objects_class_names_its_kind() {
    let too_fast = properties(&["speed=100", "facing=left"]);
    assert_refused(read_on_floor(&placed("walker", &too_fast, ""), ""), &["map.tmx:1:", "`speed`", "0 to 60"]);
    let level = read_on_floor(&placed("Slime", &too_fast, ""), "").unwrap();
    assert_eq!(things(&level), [r#"walker 1,1 2x1 facing="left""#]);
    assert_noted(&level, &["left out", "`speed`"]);

    let misspelt = read_on_floor(&placed("spring", &properties(&["hieght=3"]), ""), "").unwrap();
    assert_noted(&misspelt, &["`hieght`", "did you mean `height`"]);
}

#[test]
fn a_legends_parameters_override_the_objects_own() {
    let body = placed("Bat", &properties(&["speed=2", "bounce=3"]), "");
    assert_eq!(first_thing(&body, "'class:bat' = { kind = 'walker', speed = 5 }"), "walker 1,1 2x1 bounce=3 speed=5");
}

#[test]
fn a_tile_whose_class_names_a_kind_is_that_kind_unless_its_layer_suggests_a_role() {
    let tileset = r#"<tileset firstgid="1"><tile id="1" type="crumble"/></tileset>"#;
    let in_layer = |name| read_on_floor(&format!("{tileset}{}", tile_layer(name, "0,2,2,0,0,0")), "").unwrap();
    assert_eq!(things(&in_layer("Things")), ["crumble 1,3 1x1", "crumble 2,3 1x1"]);
    assert_noted(&in_layer("Walls"), &["guessed to be `solid`", r#""class:crumble" = "crumble""#]);
}

#[test]
fn touching_any_part_of_a_goals_box_wins() {
    let goal = r#"<object type="goal" x="30" y="0" width="30" height="30"/>"#;
    let start = GameState::new(read_on_floor(&object_layer("x", goal), "").unwrap());
    let mut states = std::iter::successors(Some(start), |state| Some(step_with(state, Buttons::RIGHT))).take(60);
    let won = states.find(|state| state.status() == Status::Won).unwrap();
    assert_eq!(won.guy().body().standing_cell().x, 2);
}
