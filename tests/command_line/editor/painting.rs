//! The palette, the tools and the handles.

use boxhop::editor::egui::{Event, Key, PointerButton};
use boxhop::rules::{Entity, Kind, Part, Pen, Scene};

use super::ROOM;
use super::designer::{Designer, button_event};
use crate::common::folder::Folder;

/// Returns the grid of a level's `text`, with spaces between the rows.
fn grid_of(text: &str) -> String {
    text.rsplit("+++\n").next().unwrap().split_whitespace().collect::<Vec<&str>>().join(" ")
}

#[test]
fn a_new_level_can_be_won_is_painted_at_once_and_is_written_at_the_first_save() {
    let mut designer = Designer::open(Folder::new(), "new.txt");
    designer.waits_for("Can be won").drag(&[[5, 10], [7, 10]]);
    assert_eq!(designer.stored("new.txt"), None);
    assert!(designer.editor.title().starts_with("* new.txt"));
    assert!(designer.saved_text().lines().nth(10).unwrap().starts_with(".....###."));
    assert!(designer.editor.title().starts_with("new.txt"));
}

#[test]
fn a_stroke_shows_in_the_frame_in_which_the_pointer_moves() {
    let mut designer = Designer::with_level(ROOM);
    let empty = designer.pixels_of_cells([4, 1], [4, 1]);
    let [from, to] = [[2, 1], [8, 1]].map(|cell| designer.point_of(cell));
    designer.send([Event::PointerMoved(from), button_event(PointerButton::Primary, from, true)]);
    designer.frame(vec![Event::PointerMoved(to)], Vec::new());
    assert_eq!(designer.terrain().split(' ').nth(1), Some("..#######..."));
    assert_ne!(designer.pixels_of_cells([4, 1], [4, 1]), empty);
}

#[test]
fn each_tool_makes_one_step_that_can_be_undone_and_redone() {
    let mut designer = Designer::with_level("......\n......\n......\n@....G\n######\n");
    let mut grids = vec![grid_of(&designer.saved_text())];
    let mut expect = |designer: &mut Designer, grid: &str| {
        assert_eq!(grid_of(&designer.saved_text()), grid);
        grids.push(grid.into());
    };
    expect(designer.drag(&[[0, 1], [3, 1], [3, 0]]), "...#.. ####.. ...... @....G ######");
    expect(designer.click("Coin").press(Key::F).drag(&[[1, 0]]), "ooo#.. ####.. ...... @....G ######");
    // A rectangle shrinks again when the pointer comes back.
    expect(
        designer.click("Spikes").press(Key::R).drag(&[[2, 2], [4, 3], [3, 3]]),
        "ooo#.. ####.. ..^^.. @.^^.G ######",
    );
    expect(designer.right_drag(&[[1, 0], [2, 2]]), "o..#.. #..#.. ...^.. @.^^.G ######");
    expect(designer.press(Key::E).drag(&[[3, 0], [3, 2]]), "o..... #..... ...... @.^^.G ######");
    expect(designer.click("Start").drag(&[[1, 3]]), "o..... #..... ...... .@^^.G ######");

    for grid in grids.iter().rev().skip(1) {
        assert_eq!(&grid_of(&designer.undo().saved_text()), grid);
    }
    for grid in &grids[1..] {
        assert_eq!(&grid_of(&designer.redo().saved_text()), grid);
    }
}

#[test]
fn a_slope_leans_on_the_ground_beside_it_and_a_diagonal_drag_makes_a_ramp() {
    let mut designer = Designer::with_level("..........\n..........\n@..#.....G\n##########\n");
    designer.click("Slope").drag(&[[2, 2]]).drag(&[[4, 2]]);
    assert_eq!(grid_of(&designer.saved_text()), r".......... .......... @./#\....G ##########");
    designer.drag(&[[4, 2]]).drag(&[[6, 2], [8, 0]]);
    assert_eq!(grid_of(&designer.saved_text()), "......../. ......./#. @./#/./##G ##########");
}

#[test]
fn a_selection_is_moved_copied_and_deleted_and_its_air_cuts_no_holes() {
    let mut designer = Designer::with_level("#o......\n.=....^.\n@......G\n########\n");
    designer.press(Key::S).drag(&[[0, 0], [1, 1]]).drag(&[[0, 0], [1, 0], [6, 0], [2, 0]]);
    assert_eq!(grid_of(&designer.saved_text()), "..#o.... ...=..^. @......G ########");
    designer.command(Key::C).command(Key::V).drag(&[[7, 1]]);
    assert_eq!(grid_of(&designer.saved_text()), "..#o..#o ...=..^= @......G ########");
    assert_eq!(grid_of(&designer.press(Key::Delete).saved_text()), "..#o.... ...=.... @......G ########");
    assert_eq!(grid_of(&designer.undo().undo().saved_text()), "..#o.... ...=..^. @......G ########");
}

#[test]
fn an_edge_is_dragged_to_grow_or_crop_the_level() {
    let mut designer = Designer::with_level("....\n@..G\n####\n");
    designer.drag_handle("Right edge", [2, 0]);
    assert_eq!(grid_of(&designer.saved_text()), "...... @..G.. ######");
    designer.drag_handle("Top edge", [0, 1]).drag_handle("Left edge", [-1, 0]);
    assert_eq!(grid_of(&designer.saved_text()), ".@..G.. #######");
    assert_eq!(designer.undo().undo().undo().saved_text(), "....\n@..G\n####\n");
}

#[test]
fn things_get_glyphs_of_their_own_and_their_parameters_from_drags_and_the_panel() {
    let mut designer = Designer::with_level(ROOM);
    designer.click("Key").drag(&[[2, 4]]).click("blue");
    designer.click("Door").drag(&[[9, 1], [9, 4]]).click("blue").sees("Joined to the key at [2, 4].");
    designer.click("Platform").drag(&[[3, 2], [6, 2]]);
    designer.drag_handle("Handle of to", [1, 0]).drag_handle("Add point 1", [0, -2]).type_in("Period value", "3");
    let text = designer.saved_text();
    for line in ["kind = \"key\", tag = \"blue\"", "size = [1, 4]", "to = [4, 0]", "path = [[2, -2]]", "period = 3"] {
        assert!(text.contains(line), "{line} isn't in:\n{text}");
    }
    assert_eq!(text.matches("kind =").count(), 3, "the legend has lines that nothing uses:\n{text}");

    designer.right_drag(&[[2, 4]]).right_drag(&[[9, 3]]).right_drag(&[[3, 2]]);
    assert_eq!(designer.saved_text(), ROOM);
}

#[test]
fn an_edit_that_would_break_the_level_is_refused_with_its_reason() {
    let mut designer = Designer::with_level(ROOM);
    let with_power = designer.click("Power").drag(&[[4, 4]]).saved_text();
    designer.click("Dash: off").sees("Not changed");
    assert_eq!(designer.saved_text(), with_power);
}

#[test]
fn a_fill_stops_at_a_door() {
    let legend = "+++\nlegend.D = { kind = 'door', size = [1, 2] }\n+++\n";
    let mut designer = Designer::with_level(format!("{legend}..D..\n@...G\n#####\n"));
    assert_eq!(grid_of(&designer.click("Coin").press(Key::F).drag(&[[0, 0]]).saved_text()), "ooD.. @o..G #####");
}

#[test]
fn a_programs_own_kind_is_in_the_palette_with_its_picture_its_parameters_and_its_handles() {
    fn draw(drone: &Entity, pen: &mut Pen) {
        pen.fill(pen.body(drone), boxhop::engine::Color::hex(0x12_34_56));
    }
    let drone = Kind::new("drone", &["patrol", "speed"], |place| {
        place.offset("patrol", [2.0, 0.0])?;
        place.number("speed", 3.0, 1.0..=9.0)?;
        Ok(Part::new(place.floating([1.0, 1.0]), |drone: Entity, _: &mut Scene| drone, draw))
    });
    let folder = Folder::new();
    folder.write("level.txt", ROOM);
    let mut designer = Designer::open_with_kinds(folder, "level.txt", &boxhop::kinds::built_in().with(drone));
    assert!(designer.pixels(designer.area_of("Drone")).pixels.contains(&boxhop::engine::Color::hex(0x12_34_56)));
    designer.click("Drone").drag(&[[3, 1], [6, 2]]).sees("Handle of patrol").type_in("Speed value", "5");
    let text = designer.saved_text();
    assert!(text.contains("{ kind = \"drone\", patrol = [3, 1], speed = 5 }"), "{text}");
}

#[test]
fn every_entry_of_the_palette_can_be_placed_with_one_click() {
    let kinds = boxhop::kinds::built_in();
    for kind in kinds.placeable().filter(|kind| kind.name() != "empty") {
        let mut designer = Designer::with_level(ROOM);
        let mut name = kind.name().replace('_', " ");
        name[..1].make_ascii_uppercase();
        assert!(!kind.description().is_empty(), "{name} has no description");
        designer.click(&name).drag(&[[4, 3]]);
        assert_ne!(designer.saved_text(), ROOM, "{name}");
    }
}

#[test]
fn an_idle_editor_asks_for_no_frames() {
    let mut designer = Designer::with_level(ROOM);
    designer.drag(&[[3, 1]]).waits_for("No soft locks").wait(120);
    assert!(!designer.editor.wants_frame(std::time::Duration::from_secs(3600)));
}

#[test]
fn a_ready_kinds_states_are_edited_in_the_level_with_errors_in_place_and_it_can_be_copied() {
    let mut designer = Designer::with_level(ROOM);
    designer.click("Spiny").drag(&[[5, 4]]).click("States").command(Key::A);
    designer.send(["walk:", " wlak 9"].map(|text| Event::Text(text.into()))).sees("did you mean `walk`?");
    // The first word alone was a correct table, but mustn't be what is saved.
    assert!(!designer.click("Save").sees("did you mean `walk`?").saved_text().contains("states"));
    designer
        .click("States")
        .command(Key::A)
        .send([Event::Text("walk: walk 9".into())])
        .click("Make it a new kind")
        .sees("Spiny2");
    let text = designer.saved_text();
    assert_eq!(text.matches("states = \"walk: walk 9\"").count(), 2, "{text}");
    assert!(text.contains("= \"spiny2\"") && text.contains("[kinds.spiny2]"), "{text}");
}
