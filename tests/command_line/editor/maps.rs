//! Tiled and LDtk maps in the editor. Every change goes to the legend.

use std::fs;

use boxhop::editor::egui::Key;

use super::designer::Designer;
use crate::common::folder::{Folder, savings};
use crate::common::rooms;
use crate::maps::{drawn, mark, object_layer, tile_layer, tmx};

const LEGEND: &str = "map.legend.toml";

/// Opens a map that holds `body`, with its `legend` if it has one.
fn open_map(body: &str, legend: Option<&[u8]>) -> Designer {
    let folder = Folder::new();
    folder.write("map.tmx", tmx(body));
    if let Some(legend) = legend {
        folder.write(LEGEND, legend);
    }
    Designer::open(folder, "map.tmx")
}

fn saved_legend(designer: &mut Designer) -> Option<String> {
    designer.save().stored(LEGEND)
}

/// Returns an object layer with a start at the left end of the floor and a goal at the right end.
fn start_and_goal() -> String {
    object_layer("Things", &(mark(r#"id="1" name="Player""#, [0, 2]) + &mark(r#"id="2" name="Goal""#, [5, 2])))
}

#[test]
fn answers_give_a_map_its_ground_start_goal_and_moves_and_the_map_is_never_written() {
    let mut designer = open_map(&tile_layer("Scenery", "1,1,1,1,1,1"), None);
    let map = fs::read(&designer.path).unwrap();
    designer.sees("Which layer is the ground?").click("Scenery");
    designer.sees("Where does the player start?").click("In the ring, at [0, 2]");
    designer.sees("Where does the level end?").drag(&[[5, 2]]).sees("How does the player move?");
    designer.type_in("Hero's height", "15").type_in("Hero's run speed", "80");
    designer.type_in("Hero's jump speed", "200").type_in("Hero's gravity", "1000");
    designer.click("Use these numbers").waits_for("Can be won");
    assert!(!designer.text().contains("Assumed"));
    let legend = saved_legend(&mut designer).unwrap();
    for line in [
        "\"layer:Scenery\" = \"solid\"",
        "start = [0, 2]",
        "goal = [5, 2]",
        "run_speed = 8\n",
        "jump_height = 2\n",
        "jump_time = 0.2\n",
        ", 1.5]",
    ] {
        assert!(legend.contains(line), "{legend} lacks {line}");
    }
    assert_eq!(saved_legend(designer.undo().undo().undo().undo().sees("No ground was found")), None);
    assert_eq!(fs::read(&designer.path).unwrap(), map);
}

#[test]
fn answers_that_hold_for_other_maps_are_kept_beside_the_tileset() {
    let folder = Folder::new();
    folder.write("tiles.tsx", r#"<tileset name="tiles" tilewidth="10" tileheight="10" tilecount="1" columns="1"/>"#);
    let things = mark(r#"id="1" name="Player""#, [0, 2]) + &mark(r#"id="2" name="Totem""#, [5, 2]);
    let body = r#"<tileset firstgid="1" source="tiles.tsx"/>"#.to_owned() + &tile_layer("main", "1,1,1,1,1,1");
    let map = tmx(&(body + &object_layer("Things", &things)));
    folder.write("one.tmx", &map);
    let mut designer = Designer::open(folder, "one.tmx");
    designer.click("main").click("The Totem at [5, 2]").click("Keep boxhop's own moves").waits_for("Can be won").save();
    assert_eq!(designer.stored("one.legend.toml"), None);
    let other = designer.folder.load("two.tmx", &map).unwrap();
    assert!(other.spec().assumptions.is_empty() && other.spec().things[0].kind == "goal");
}

#[test]
fn a_doubt_keeps_the_verdict_unknown_until_it_is_settled() {
    let fence = object_layer("More", r#"<object id="7" class="Fence" x="30" y="0" width="10" height="30"/>"#);
    let mut designer = open_map(&(tile_layer("Ground", "1,1,1,1,1,1") + &start_and_goal() + &fence), None);
    designer.waits_for("It depends on a guess").click("Not now").sees("What is the Fence at [3, 2]?");
    designer.click("Nothing that matters").waits_for("Can be won");
    assert_eq!(saved_legend(&mut designer).unwrap(), "[legend]\n\"class:Fence\" = \"empty\"\n");
    designer.drag(&[[3, 1]]).click("solid").waits_for("Can't be won");
    assert_eq!(saved_legend(&mut designer).unwrap(), "[legend]\n\"class:Fence\" = \"solid\"\n");
}

#[test]
fn an_answer_that_confirms_a_guess_outlasts_later_choices_of_role() {
    let bat = object_layer("Air", &mark(r#"id="3" class="Bat""#, [2, 0]));
    let mut designer = open_map(&(tile_layer("main", "1,1,1,1,1,1") + &start_and_goal() + &bat), None);
    designer.click("main").drag(&[[2, 0]]).click("coin");
    assert_eq!(
        saved_legend(&mut designer).unwrap(),
        "[legend]\n\"layer:main\" = \"solid\"\n\"class:Bat\" = \"coin\"\n"
    );
}

#[test]
fn pointing_at_a_role_lists_its_side_effects_and_changes_nothing() {
    let layers = drawn(r#"name="Platforms""#, "...... ...... ...... 111...")
        + &drawn(r#"name="Back""#, "...... ...... ...... ...222");
    let mut designer = open_map(&(layers + &start_and_goal()), None);
    designer.drag(&[[4, 3]]).point_at("solid");
    designer.sees("3 tiles in Back: decor to solid").sees("also 3 tiles in Platforms: solid to oneway");
    assert_eq!(saved_legend(&mut designer), None);
}

#[test]
fn the_legend_gets_the_fewest_lines_and_none_for_what_is_guessed_anyway() {
    let bats = object_layer("Air", &(mark(r#"id="3" class="Bat""#, [2, 0]) + &mark(r#"id="4" class="Bat""#, [3, 0])));
    let mut designer = open_map(&(tile_layer("Ground", "1,1,2,1,1,1") + &start_and_goal() + &bats), None);
    designer.drag(&[[2, 3]]).click("spikes");
    assert_eq!(saved_legend(&mut designer).unwrap(), "[legend]\n\"tile:2\" = \"spikes\"\n");
    assert_eq!(designer.terrain(), "...... ...... ...... ##^###");
    assert_eq!(saved_legend(designer.click("solid")).unwrap(), "");
    designer.drag(&[[2, 0]]).click("Just this object").click("coin");
    assert_eq!(saved_legend(&mut designer).unwrap(), "[legend]\n\"object:3\" = \"coin\"\n");
    designer.drag(&[[3, 0]]).click("Just this object").click("coin");
    assert_eq!(saved_legend(&mut designer).unwrap(), "[legend]\n\"class:Bat\" = \"coin\"\n");
}

#[test]
fn a_choice_keeps_the_legends_own_lines_comments_line_endings_and_encoding() {
    let typed = "# mine\n[tuning]\ndash = true # why\n\n[legend]\n'Tile:2' = 'solid' # needless\n";
    let edited = format!("{typed}\"tile:3\" = \"spikes\"\n");
    for (opened, expected) in savings(typed).into_iter().zip(savings(&edited)) {
        let mut designer = open_map(&(tile_layer("Ground", "1,1,2,3,1,1") + &start_and_goal()), Some(&opened));
        designer.drag(&[[3, 3]]).click("spikes").save();
        let saved = fs::read(designer.folder.root().join(LEGEND)).unwrap();
        assert_eq!(saved.trim_ascii_end(), expected.trim_ascii_end(), "{:?}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn a_map_that_is_saved_in_its_own_editor_is_read_again_with_the_unsaved_legend() {
    let mut designer = open_map(&(tile_layer("Ground", "1,1,2,1,1,1") + &start_and_goal()), None);
    designer.drag(&[[2, 3]]).click("spikes");
    designer.save_elsewhere("map.tmx", &tmx(&(tile_layer("Ground", "1,1,2,2,1,1") + &start_and_goal())));
    assert_eq!(designer.terrain(), "...... ...... ...... ##^^##");
}

#[test]
fn ground_that_is_all_crates_is_shown_as_the_solid_that_it_is_played_as() {
    let crates = object_layer("Ground", r#"<object id="3" type="Crate" y="30" width="60" height="10"/>"#);
    let mut designer = open_map(&(crates + &start_and_goal()), None);
    assert_eq!(designer.terrain(), "...... ...... ...... ######");
    designer.drag(&[[2, 3]]).sees("Crate in Ground is solid");
}

#[test]
fn joined_rooms_of_an_ldtk_project_are_tuned_and_checked_as_one_level() {
    let folder = Folder::new();
    let project = rooms::project(&[("West", [0, 0], "...... @..... ######"), ("East", [6, 0], "...... .....G ######")]);
    folder.write("map.ldtk", project.to_string());
    let mut designer = Designer::open(folder, "map.ldtk");
    assert_eq!(designer.level().terrain().size().x, 12);
    designer.type_in("Jump height value", "2").waits_for("Can be won").press(Key::Tab);
    assert!(designer.editor.state_in_play().is_some());
    assert_eq!(saved_legend(&mut designer).unwrap(), "[tuning]\njump_height = 2\n");
}
