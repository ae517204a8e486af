//! Kinds whose names other games use too, such as `Portal` and `Crate`. They work where they fit, and never stop a map
//! from opening.

use std::sync::Arc;

use boxhop::rules::{Level, TILE};
use boxhop::{Buttons, GameState, step_with};

use crate::common::folder::{Folder, assert_noted, assert_refused, grid};
use crate::maps::{object_layer, properties, read, read_on_floor, things, tile_layer};

/// Returns an object of one tile that stands on the floor in `column`, with properties given as `name=value`.
fn standing(class: &str, column: i32, pairs: &[&str]) -> String {
    format!(
        r#"<object type="{class}" x="{}" y="20" width="10" height="10">{}</object>"#,
        column * 10,
        properties(pairs)
    )
}

/// Reads the level that has a floor and the XML `objects`, with the lines of a `legend`.
fn on_floor(objects: &str, legend: &str) -> Arc<Level> {
    read_on_floor(&object_layer("Things", objects), legend).unwrap()
}

#[test]
fn an_ambiguous_kind_takes_its_parameters_whether_placed_by_class_or_by_legend() {
    let cases = [
        ("power", &["dash=true", "dashes=0", "jump_height=0", "Air_Jumps=2"][..], " air_jumps=2 dash=true"),
        ("refill", &["back=1"], " back=1"),
        ("switch", &["tag=2.0", "held=True"], r#" held=true tag="2""#),
        ("crate", &[], " size=[1,1]"),
        ("portal", &["to=2, 0"], " to=[2,0]"),
        ("saw", &["to=0,-1", "wait=3", "period=9"], " period=9 size=[1,1] to=[0,-1] wait=3"),
        ("spring", &["direction=Left"], r#" direction="Left""#),
        ("platform", &["on_touch=true"], " on_touch=true size=[1,1]"),
        ("platform", &["tag=7"], r#" size=[1,1] tag="7""#),
        ("door", &["coins=3"], " coins=3 size=[1,1]"),
    ];
    for (kind, pairs, expected) in cases {
        for (class, legend) in [(kind, String::new()), ("Thing", format!("'class:thing' = '{kind}'"))] {
            let level = on_floor(&standing(class, 2, pairs), &legend);
            assert_eq!(things(&level), [format!("{kind} 2,2 1x1{expected}")]);
        }
    }
}

#[test]
fn an_object_that_lacks_what_its_ambiguous_kind_needs_is_guessed_by_its_words() {
    let cases = [
        ("Portal", &[][..], "......", "must say where it leads"),
        ("portal", &["to=cave.tmx"], "......", "must be [across, down]"),
        ("Saw", &["path=circle"], "..^...", "must be a list"),
        ("Saw", &[], "..^...", "no `to` or `path`"),
        ("Switch", &["target=3"], "......", "no `tag`"),
        ("Power", &["air_jumps=lots"], "......", "whole number"),
    ];
    for (class, pairs, row, why) in cases {
        let level = on_floor(&(standing(class, 2, pairs) + &standing("Goal", 5, &[])), "");
        assert_eq!((things(&level).len(), &grid(&level)[14..20]), (1, row), "{class}");
        assert_noted(&level, &[&format!("it can't be a {}", class.to_lowercase()), why]);
    }
    assert_eq!(things(&on_floor(&(standing("Switch", 2, &[]) + &standing("Door", 4, &[])), ""))[0], "switch 2,2 1x1");

    let pad = object_layer("Things", &standing("Pad", 2, &[]));
    assert_noted(&read_on_floor(&pad, "'class:pad' = 'portal'").unwrap(), &["left out", "it can't be a portal"]);
    assert_refused(read_on_floor(&pad, "'class:pad' = { kind = 'portal', to = 3 }"), &["legend.toml", "`to`"]);
}

#[test]
fn a_bad_value_for_an_ambiguous_parameter_is_a_note_and_not_an_error() {
    let cases = [
        ("Refill", &["back=yes"][..], "`back`"),
        ("Crate", &["size=big"], "`size`"),
        ("Conveyor", &["speed=120"], "`speed`"),
        ("Power", &["dash=true", "jump_height=300"], "`jump_height`"),
        ("Saw", &["to=1,0", "period=2", "wait=1.5"], "`wait`"),
        ("spring", &["direction=90", "height=3"], "`direction`"),
        ("platform", &["to=1,0", "on_touch=fall"], "`on_touch`"),
        ("door", &["coins=-1"], "`coins`"),
    ];
    for (class, pairs, name) in cases {
        let level = on_floor(&standing(class, 2, pairs), "");
        assert_eq!(level.spec().things.len() + level.spec().materials.len(), 1, "{class}");
        assert_noted(&level, &["a property is left out", name]);
    }
    let mistake = object_layer("Things", &standing("spring", 2, &["direction=left", "height=900"]));
    assert_refused(read_on_floor(&mistake, ""), &["`height`"]);
}

#[test]
fn painted_tiles_of_ambiguous_kinds_are_things_in_any_layer_but_a_background() {
    let dash = properties(&["dash=true"]);
    let tag = properties(&["tag=red"]);
    let tileset = format!(
        r#"<tileset firstgid="1"><tile id="1" type="Crate"/><tile id="2" type="power">{dash}</tile>
           <tile id="3" type="switch">{tag}</tile></tileset>"#
    );
    let painted = ["crate 1,3 1x1", "power 2,3 1x1 dash=true", r#"switch 3,3 1x1 tag="red""#];
    for (name, expected) in [("Things", &painted[..]), ("Ground", &painted), ("Background", &[])] {
        let layers = tile_layer("Ground", "1,0,0,0,0,0") + &tile_layer(name, "0,2,3,4,0,0");
        assert_eq!(things(&read(&(tileset.clone() + &layers), "").unwrap()), expected, "{name}");
    }
}

#[test]
fn a_map_whose_ground_is_all_crates_or_tagged_platforms_still_opens() {
    for object in [standing("Crate", 0, &[]), standing("Platform", 0, &["tag=floor"])] {
        let level = read(&object_layer("Ground", &object), "").unwrap();
        assert_eq!(grid(&level), "...... ...... #..... ......");
        assert_noted(&level, &["guessed by their words", "with no ground"]);
    }
}

#[test]
fn a_saw_that_is_a_line_runs_along_it() {
    let level = on_floor(r#"<object type="saw" x="30" y="10"><polyline points="0,0 20,0 20,10"/></object>"#, "");
    assert_eq!(things(&level), ["saw 2.5,0.5 1x1 path=[[2,0],[2,1]]"]);
}

#[test]
fn a_point_may_mark_the_foot_of_a_tall_portal() {
    let point = r#"<property name="x" value="3"/><property name="y" value="1"/>"#;
    let to = format!(r#"<property name="to" type="class"><properties>{point}</properties></property>"#);
    let portal =
        format!(r#"<object type="portal" x="10" y="10" width="10" height="20"><properties>{to}</properties></object>"#);
    assert_eq!(things(&on_floor(&portal, "")), ["portal 1,1 1x2 to=[3,0]"]);
}

#[test]
fn the_player_comes_out_standing_at_any_object_that_a_portal_refers_to() {
    let to = |id: u32| format!(r#"<properties><property name="to" type="object" value="{id}"/></properties>"#);
    let entrances = [r#"y="40" width="10" height="10""#, r#"y="17" width="23" height="30""#, r#"y="50""#];
    let exits = [
        r#"x="125" y="50"><point/>"#.into(),
        r#"x="120" y="22" width="10" height="31">"#.into(),
        r#"x="45" y="45"><polyline points="0,0 30,-30 80,2"/>"#.into(),
        r#"type="portal" x="120" y="40" width="10" height="10">"#.into(),
        format!(r#"type="portal" x="121" y="36" width="8" height="12"><ellipse/>{}"#, to(1)),
    ];
    for (entrance, exit) in entrances.iter().flat_map(|entrance| exits.iter().map(move |exit| (entrance, exit))) {
        let walls = r#"<object y="50" width="200" height="10"/><object x="80" width="10" height="50"/>"#;
        let objects = format!(
            r#"<object name="Player" y="40" width="10" height="10"/><object id="1" type="portal" x="40" {entrance}>{}</object><object id="2" {exit}</object>"#,
            to(2)
        );
        let layers = object_layer("Ground", walls) + &object_layer("Things", &objects);
        let map = format!(r#"<map width="20" height="6" tilewidth="10" tileheight="10">{layers}</map>"#);
        let mut state = GameState::new(Folder::new().load("map.tmx", map).unwrap());
        for _ in 0..150 {
            state = step_with(&state, Buttons::RIGHT);
            assert_eq!(state.guy().body().max.y, 5 * TILE, "{entrance} to {exit}");
        }
        assert!(state.guy().position.x > 15 * TILE, "{entrance} to {exit}");
    }
}
