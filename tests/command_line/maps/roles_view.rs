//! Drives the roles view with no window. Its requests are carried out at once, on real files.

use std::fs;
use std::path::PathBuf;

use Key::{Char, Down, Enter, Escape, Function, Left, Right, Tab};
use boxhop::check::{Options, Verdict, check, fit};
use boxhop::engine::{Input, Key, Medium, Text, Viewport};
use boxhop::format::LevelName;
use boxhop::format::saves::Preferences;
use boxhop::frontend::update_legend_and_read_roles;
use boxhop::glam::vec2;
use boxhop::screens::{App, AppEvent, Request, SearchUpdate};
use boxhop::{GameState, kinds};

use crate::common::folder::{Folder, grid, load, savings};
use crate::common::player::Player;
use crate::maps::{drawn, mark, object_layer, tile_layer, tmx};

/// Someone who has a map open in the app, with the map and its legend in a temporary folder.
struct Designer {
    player: Player,
    name: LevelName,
    legend: PathBuf,
    _folder: Folder,
}

impl Designer {
    /// Writes a map that holds `body`, and its `legend` if there is one, and opens the map in the app.
    fn open(body: &str, legend: Option<&[u8]>) -> Self {
        let folder = Folder::new();
        let name = LevelName::new(folder.write("map.tmx", tmx(body)));
        if let Some(legend) = legend {
            folder.write("map.legend.toml", legend);
        }
        let app = match load(&name) {
            Ok(level) => App::for_level(Preferences::default(), name.clone(), level, None),
            Err(_) => App::for_unplayable_map(Preferences::default(), name.clone()),
        };
        let legend = name.path.with_extension("legend.toml");
        let mut designer = Self { player: Player { model: Some(app) }, name, legend, _folder: folder };
        designer.carry_out_requests();
        designer
    }

    /// Does the file work that the app has asked for, as the real host would, until it asks for nothing more.
    fn carry_out_requests(&mut self) -> &mut Self {
        loop {
            let requests = self.player.model().take_requests();
            if requests.is_empty() {
                return self;
            }
            for request in requests {
                let Request::ReadRoleMap(change) = request else { continue };
                let changes_legend = change.is_some();
                let mut events = update_legend_and_read_roles(&self.name, &kinds::built_in(), change);
                if changes_legend {
                    events.push(AppEvent::LevelReloaded(load(&self.name)));
                }
                for event in events {
                    self.player.model().handle_event(event);
                }
            }
        }
    }

    /// Presses and releases each of `keys`, and carries out the app's requests after each.
    fn tap(&mut self, keys: &[Key]) -> &mut Self {
        for &key in keys {
            self.player.tap(&[key]);
            self.carry_out_requests();
        }
        self
    }

    /// Clicks a cell of the map, which is drawn 48 units to a cell in the middle of the space that the text leaves.
    fn click_cell(&mut self, [column, row]: [i32; 2]) -> &mut Self {
        self.player.send(Input::MouseMoved(vec2(320.0, 164.0) + vec2(column as f32 - 2.5, row as f32 - 1.5) * 48.0));
        self.tap(&[Key::Mouse])
    }

    /// Moves the mouse to the button with this `label`.
    #[track_caller]
    fn point_at(&mut self, label: &str) -> &mut Self {
        let mut texts = self.player.texts_in(Viewport::WINDOW).into_iter();
        let button =
            texts.find(|shown| shown.text.starts_with([' ', '>']) && shown.text[1..].trim() == label).expect(label);
        self.player.send(Input::MouseMoved(button.area().centre()));
        self
    }

    /// Clicks the button with this `label`.
    #[track_caller]
    fn click(&mut self, label: &str) -> &mut Self {
        self.point_at(label).tap(&[Key::Mouse])
    }

    /// Asserts that `words` are on the screen.
    #[track_caller]
    fn sees(&mut self, words: &str) -> &mut Self {
        self.player.sees(words);
        self
    }

    /// Asserts that the legend file holds `text`. The text `"nothing"` stands for a file that doesn't exist.
    #[track_caller]
    fn has_written(&mut self, text: &str) -> &mut Self {
        assert_eq!(fs::read_to_string(&self.legend).unwrap_or("nothing".into()), text);
        self
    }

    /// Reads the map and its legend from their files, and checks whether the level can be won.
    fn verdict(&self) -> Verdict {
        check(&GameState::new(load(&self.name).unwrap()), &Options::states(50_000)).unwrap().verdict
    }
}

/// Returns an object layer with a start at the left end of the floor and a goal at the right end.
fn start_and_goal() -> String {
    object_layer("Things", &(mark(r#"id="1" name="Player""#, [0, 2]) + &mark(r#"id="2" name="Goal""#, [5, 2])))
}

#[test]
fn clicks_give_a_map_its_ground_goal_and_start_and_undo_takes_them_back() {
    let mut designer = Designer::open(&tile_layer("Scenery", "1,1,1,1,1,1"), None);
    let map = fs::read(&designer.name.path).unwrap();
    designer
        .sees("No ground was found. Click on some")
        .click_cell([2, 3])
        .sees("tile 1 in `Scenery` is decor, because of the layer");
    designer.sees("6 tiles in `Scenery`: decor to solid").click("solid").sees("No goal was found");
    designer
        .click_cell([5, 2])
        .sees("the goal will be at [5, 2]")
        .click("goal here")
        .click_cell([0, 2])
        .click("start here");
    designer.has_written("goal = [5, 2]\nstart = [0, 2]\n[legend]\n\"layer:Scenery\" = \"solid\"\n");
    assert!(matches!(designer.verdict(), Verdict::Beatable(_)));
    assert_eq!(designer.tap(&[Function(4)]).player.hold(Right, 60).model().screen_name(), "won");

    designer.tap(&[Function(4), Char('z'), Char('z')]).has_written("[legend]\n\"layer:Scenery\" = \"solid\"\n");
    designer.tap(&[Char('z'), Char('z')]).has_written("nothing").sees("No ground was found");
    assert_eq!(fs::read(&designer.name.path).unwrap(), map);
}

#[test]
fn a_doubt_can_be_settled_with_the_keyboard_alone() {
    let thing = object_layer(
        "More",
        &mark(r#"id="7" class="Fence""#, [3, 2])
            .replace(r#"y="20" width="10" height="10""#, r#"y="0" width="10" height="30""#),
    );
    let mut designer = Designer::open(&(tile_layer("Ground", "1,1,1,1,1,1") + &start_and_goal() + &thing), None);
    assert!(matches!(designer.verdict(), Verdict::Unknown(_)));
    designer
        .tap(&[Function(4), Tab])
        .sees("[3, 1] `Fence` in `More` is left out, because no known word")
        .tap(&[Enter])
        .sees("confirms boxhop's guess");
    designer.tap(&[Enter]).has_written("[legend]\n\"class:Fence\" = \"empty\"\n");
    assert!(matches!(designer.verdict(), Verdict::Beatable(_)));
    designer.tap(&[Enter, Right]).sees("empty to solid").tap(&[Enter]);
    assert_eq!(designer.has_written("[legend]\n\"class:Fence\" = \"solid\"\n").verdict(), Verdict::Unbeatable);
    designer.tap(&[Left, Left, Down, Enter, Left]).sees("the start will be at [1, 2], and no longer at [0, 2]");
    assert_eq!(designer.tap(&[Escape, Escape]).player.model().screen_name(), "playing");
}

#[test]
fn pointing_at_a_role_lists_its_side_effects_and_writes_nothing() {
    let layers = drawn(r#"name="Platforms""#, "...... ...... ...... 111...")
        + &drawn(r#"name="Back""#, "...... ...... ...... ...222");
    let mut designer = Designer::open(&(layers + &start_and_goal()), None);
    designer.tap(&[Function(4)]).click_cell([4, 3]).point_at("solid");
    designer
        .sees("3 tiles in `Back`: decor to solid also 3 tiles in `Platforms`: solid to oneway")
        .has_written("nothing");
}

#[test]
fn the_legend_gets_the_fewest_lines_and_none_for_what_is_guessed_anyway() {
    let bats = object_layer("Air", &(mark(r#"id="3" class="Bat""#, [2, 0]) + &mark(r#"id="4" class="Bat""#, [3, 0])));
    let mut designer = Designer::open(&(tile_layer("Ground", "1,1,2,1,1,1") + &start_and_goal() + &bats), None);
    designer.tap(&[Function(4)]).click_cell([2, 3]).click("spikes").has_written("[legend]\n\"tile:2\" = \"spikes\"\n");
    assert_eq!(grid(&load(&designer.name).unwrap()), "...... ...... ...... ##^###");
    designer.click_cell([2, 3]).click("solid").has_written("");
    designer
        .click_cell([2, 0])
        .click("just this object")
        .click("coin")
        .has_written("[legend]\n\"object:3\" = \"coin\"\n");
    designer
        .click_cell([3, 0])
        .click("just this object")
        .click("coin")
        .has_written("[legend]\n\"class:Bat\" = \"coin\"\n");
}

#[test]
fn a_choice_keeps_the_legends_own_lines_comments_and_line_endings() {
    let typed = "# mine\n[tuning]\ndash = true # why\n\n[legend]\n'Tile:2' = 'solid' # needless\n";
    for saved in savings(typed) {
        let mut designer = Designer::open(&(tile_layer("Ground", "1,1,2,3,1,1") + &start_and_goal()), Some(&saved));
        designer.tap(&[Function(4)]).click_cell([3, 3]).click("spikes");
        let written = fs::read_to_string(&designer.legend).unwrap();
        assert_eq!(written.contains("\r\n"), saved.contains(&b'\r') && saved.contains(&b'\n'), "{written:?}");
        let added = written.trim_matches(['\u{feff}', '\n']).replace('\r', "");
        assert_eq!(added.trim(), format!("{typed}\"tile:3\" = \"spikes\""));
    }
}

#[test]
fn a_legend_that_something_else_has_just_saved_is_neither_written_over_nor_undone() {
    let mut designer = Designer::open(&(tile_layer("Ground", "1,1,2,3,1,1") + &start_and_goal()), None);
    designer.tap(&[Function(4)]).click_cell([3, 3]).click("spikes").sees("[Z] undo in map.legend.toml");
    fs::write(&designer.legend, "name = 'Mine'\n").unwrap();
    designer.tap(&[Char('z')]).sees("was left as it is").tap(&[Char('z')]).has_written("name = 'Mine'\n");
    fs::write(&designer.legend, "name = ").unwrap();
    designer
        .tap(&[Function(4), Function(4)])
        .sees("bad TOML")
        .click_cell([3, 3])
        .click("spikes")
        .has_written("name = ");
}

#[test]
fn play_offers_a_winning_tuning_and_f5_writes_it_to_the_legend() {
    let gap = r#"<map orientation="orthogonal" width="6" height="8" tilewidth="10" tileheight="10">"#;
    let wall = r#"<object x="0" y="70" width="60" height="10"/><object x="30" y="30" width="10" height="40"/>"#;
    let things = mark(r#"name="Player""#, [0, 6]) + &mark(r#"name="Goal""#, [5, 6]);
    let mut designer = Designer::open(&(tile_layer("Ground", "1,1,1,1,1,1") + &start_and_goal()), None);
    fs::write(&designer.name.path, format!("{gap}{}{}</map>", object_layer("Ground", wall), object_layer("", &things)))
        .unwrap();
    let level = load(&designer.name).unwrap();
    let changes = fit(&level, &Options::states(50_000)).unwrap();
    let app = designer.player.model();
    app.handle_event(AppEvent::LevelReloaded(Ok(level.clone())));
    app.handle_event(AppEvent::Search(level.clone(), SearchUpdate::Started));
    app.handle_event(AppEvent::Search(level, SearchUpdate::TuningSuggested(changes)));
    designer.sees("with jump_height = 4.25, the player can win: press F5").tap(&[Function(5)]);
    assert!(matches!(designer.has_written("[tuning]\njump_height = 4.25\n").verdict(), Verdict::Beatable(_)));
    designer.tap(&[Function(4), Char('z')]).has_written("nothing");
}

#[test]
fn every_choice_fits_in_a_small_terminal_and_a_text_level_has_no_roles_view() {
    let mut designer = Designer::open(&(tile_layer("Ground", "1,1,1,1,1,1") + &start_and_goal()), None);
    designer.tap(&[Function(4), Enter]);
    for medium in [Medium::Blocks, Medium::Glyphs] {
        let viewport = Viewport { size: vec2(60.0 * 8.0, 16.0 * 16.0), medium };
        let texts = designer.player.texts_in(viewport);
        let walker = texts.iter().find(|shown| shown.text.trim() == "walker").unwrap();
        assert!(
            texts.iter().all(|shown| viewport.area().grown(0.1).contains(shown.area().max)),
            "{texts:?} {walker:?}"
        );
    }
    let level = boxhop::start("@\n#").unwrap().level().clone();
    let mut player =
        Player { model: Some(App::for_level(Preferences::default(), LevelName::new("a.txt"), level, None)) };
    assert_eq!(player.tap(&[Function(4)]).model().screen_name(), "playing");
}

#[test]
fn ground_that_is_all_crates_is_shown_as_the_solid_that_it_is_played_as() {
    let crates = object_layer("Ground", r#"<object id="3" type="Crate" y="30" width="60" height="10"/>"#);
    let mut designer = Designer::open(&(crates + &start_and_goal()), None);
    assert_eq!(grid(&load(&designer.name).unwrap()), "...... ...... ...... ######");
    designer.tap(&[Function(4)]).click_cell([2, 3]).sees("`Crate` in `Ground` is solid");
}

#[test]
fn the_picker_can_be_drawn_in_the_narrowest_terminal() {
    let mut designer = Designer::open(&(tile_layer("Ground", "1,1,1,1,1,1") + &start_and_goal()), None);
    designer.tap(&[Function(4)]).click_cell([2, 3]).sees("goal here");
    for columns in 1..8 {
        let size = vec2(columns as f32, 24.0) * Text::CELL;
        let viewport = Viewport { size, medium: Medium::Glyphs };
        assert!(!designer.player.texts_in(viewport).is_empty(), "{columns} columns");
    }
}
