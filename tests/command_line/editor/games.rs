//! A game's list of levels, its shared tuning, and export.

use boxhop::editor::ExportSource;
use boxhop::format::{Files, GameManifest};

use super::ROOM;
use super::designer::Designer;
use crate::common::folder::{Folder, savings};

const GAME: &str = "\
# My game
name = 'Hop'
id = 'hop'

[[world]]
name = 'Hills' # green
levels = ['a.txt', 'b.txt']

[[world]]
name = 'Caves'
levels = ['c.txt']
";

fn open_game(manifest: impl AsRef<[u8]>) -> Designer {
    let folder = Folder::new();
    folder.write("game/game.toml", manifest);
    folder.write("game/a.txt", format!("+++\nname = 'First'\n[tuning]\njump_height = 2\n+++\n{ROOM}"));
    folder.write("game/b.txt", "+++\nname = 'Walled'\n+++\n@#G\n###\n");
    folder.write("game/c.txt", format!("+++\nname = 'Last'\n+++\n{ROOM}"));
    let mut designer = Designer::open(folder, "game");
    designer.click("Levels").finish_searches();
    designer
}

/// Saves, and lists each level of the stored game as its world and its file.
fn saved_levels(designer: &mut Designer) -> Vec<String> {
    let path = designer.save().path.join("game.toml");
    let game = GameManifest::read(&path, &boxhop::kinds::built_in(), &mut Files::default()).unwrap();
    let describe = |listed: &boxhop::format::ListedLevel| {
        format!("{}/{}", game.outline.worlds[listed.world].name, listed.name.path.file_stem().unwrap().display())
    };
    game.levels.iter().map(describe).collect()
}

#[test]
fn every_level_has_its_verdict_and_opens_with_its_unsaved_changes() {
    let mut designer = open_game(GAME);
    designer.waits_for("Walled: can't be won").waits_for("Last: can be won");
    designer.click("Walled").right_drag(&[[1, 0]]).click("Last").waits_for("Walled: can be won");
    assert_eq!(designer.level().spec().name, "Last");
    // Undo goes to the level that it changes.
    assert_eq!(designer.undo().terrain(), ".#. ###");
    assert!(designer.redo().save().stored("game/b.txt").unwrap().contains("@.G"));
}

#[test]
fn levels_and_worlds_are_added_renamed_and_reordered_and_undo_restores_the_bytes() {
    for opened in savings(GAME) {
        let mut designer = open_game(&opened);
        designer.click("Move the level down");
        assert_eq!(saved_levels(&mut designer), ["Hills/b", "Hills/a", "Caves/c"]);
        designer.click("Move the level down").type_in("World name", "Dunes").click("Move the world down");
        assert_eq!(saved_levels(&mut designer), ["Caves/a", "Caves/c", "Dunes/b"]);
        designer.click("Add a level").type_in("Level name", "Fresh").click("Add a world");
        assert_eq!(saved_levels(&mut designer), ["Caves/a", "Caves/c", "Caves/level-4", "Dunes/b", "World 3/level-5"]);
        assert!(designer.stored("game/level-4.txt").unwrap().contains("name = \"Fresh\""));

        for _ in 0..7 {
            designer.undo();
        }
        assert_eq!(std::fs::read(designer.save().path.join("game.toml")).unwrap(), opened);
        assert_eq!(std::fs::read_dir(&designer.path).unwrap().count(), 4);
    }
}

#[test]
fn a_long_name_does_not_push_the_list_out_of_its_panel() {
    let mut designer = open_game(GAME);
    let button = designer.area_of("Add a world");
    designer.type_in("Level name", &"Very long ".repeat(9)).waits_for("Last: ").click("Last").waits_for("Very long");
    assert_eq!(designer.area_of("Add a world").x_range(), button.x_range());
    assert!(designer.area_of("Very long").right() < 250.0);
}

#[test]
fn a_level_that_is_taken_off_the_list_keeps_its_file() {
    let mut designer = open_game(GAME);
    designer.click("Last").click("Take the level off the list");
    assert_eq!(saved_levels(&mut designer), ["Hills/a", "Hills/b"]);
    assert!(designer.stored("game/c.txt").is_some());
    assert!(designer.stored("game/game.toml").unwrap().contains("name = 'Hills' # green"));
}

#[test]
fn a_change_of_the_moves_goes_to_the_level_or_to_the_whole_game() {
    let mut designer = open_game(GAME);
    designer.type_in("Run speed value", "6").click("Whole game").type_in("Jump height value", "5").save();
    assert!(designer.stored("game/a.txt").unwrap().starts_with("+++\nname = 'First'\n[tuning]\nrun_speed = 6\n+++\n"));
    assert!(designer.stored("game/game.toml").unwrap().contains("[tuning]\njump_height = 5\n"));
    let tuning = designer.waits_for("Last").click("Last").level().spec().tuning.clone();
    assert_eq!(tuning.jump_height, 5.0);
    assert_ne!(tuning.run_speed, 6.0);
}

#[test]
fn a_new_folder_is_a_new_game_and_export_saves_it_first() {
    let mut designer = Designer::open(Folder::new(), "Sky Run/");
    designer.drag(&[[5, 10]]).click("Export").wait(1);
    let game_file = designer.path.join("game.toml");
    assert_eq!(designer.exports, [(ExportSource::Game(game_file), designer.path.join("sky-run.html"))]);
    assert!(designer.editor.unsaved_files().is_empty());
    assert_eq!(saved_levels(&mut designer), ["World 1/level-1"]);
}

#[test]
fn a_lone_level_can_be_made_a_game() {
    let mut designer = Designer::with_level(ROOM);
    designer.click("Levels").click("Make it a game").sees("Add a world").save();
    assert!(designer.stored("game.toml").unwrap().contains("\"level.txt\""));
    assert_eq!(designer.undo().save().stored("game.toml"), None);
}

#[test]
fn the_export_menu_writes_a_tiled_map_and_gives_the_moves() {
    let mut designer = Designer::open(Folder::new(), "cave.txt");
    designer.click("Other exports").click("Tiled map").sees("cave.tmx");
    let map = boxhop::format::LevelName::new(designer.folder.root().join("cave-tiled/cave.tmx"));
    assert_eq!(crate::common::folder::load(&map).unwrap().digest(), designer.level().digest());
    designer.click("Other exports").click("Moves for another engine").sees("180 px/s");
    designer.waits_for("The widest gap is 9 tiles, and the highest ledge 3.");
}
