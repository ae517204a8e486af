//! The roles view, with no window. What it asks for is done at once, on real files.

use std::fs;
use std::path::PathBuf;

use Key::{Char, Down, Enter, Escape, Function, Left, Right, Tab};
use boxhop::check::{Options, Verdict, check, fit};
use boxhop::engine::{Input, Key, Medium, Viewport};
use boxhop::format::LevelName;
use boxhop::format::saves::Preferences;
use boxhop::frontend::update_legend_and_read_roles;
use boxhop::glam::vec2;
use boxhop::screens::{App, AppEvent, Request, SearchUpdate};
use boxhop::{GameState, kinds};

use crate::common::folder::{Folder, grid, load, savings};
use crate::common::player::Player;
use crate::maps::{drawn, mark, object_layer, tile_layer, tmx};

struct Designer {
    player: Player,
    name: LevelName,
    legend: PathBuf,
    _folder: Folder,
}

impl Designer {
    fn of(body: &str, legend: Option<&[u8]>) -> Self {
        let folder = Folder::new();
        let name = LevelName::new(folder.write("map.tmx", tmx(body)));
        legend.into_iter().for_each(|legend| _ = folder.write("map.legend.toml", legend));
        let app = match load(&name) {
            Ok(level) => App::for_level(Preferences::default(), name.clone(), level, None),
            Err(_) => App::for_unplayable_map(Preferences::default(), name.clone()),
        };
        let legend = name.path.with_extension("legend.toml");
        let mut designer = Self { player: Player { model: Some(app) }, name, legend, _folder: folder };
        designer.serve();
        designer
    }

    fn serve(&mut self) -> &mut Self {
        while let requests @ [_, ..] = &mut self.player.model().take_requests()[..] {
            for request in requests {
                let Request::ReadRoleMap(change) = request else { continue };
                let is_saved = change.is_some();
                let news = update_legend_and_read_roles(&self.name, &kinds::built_in(), change.take());
                let reloaded = is_saved.then(|| AppEvent::LevelReloaded(load(&self.name)));
                news.into_iter().chain(reloaded).for_each(|news| self.player.model().handle_event(news));
            }
        }
        self
    }

    fn tap(&mut self, keys: &[Key]) -> &mut Self {
        keys.iter().fold(self, |designer, &key| {
            designer.player.tap(&[key]);
            designer.serve()
        })
    }

    /// The map is drawn 48 units to a cell, in the middle of the room that the text leaves.
    fn click_cell(&mut self, [column, row]: [i32; 2]) -> &mut Self {
        self.player.send(Input::MouseMoved(vec2(320.0, 164.0) + vec2(column as f32 - 2.5, row as f32 - 1.5) * 48.0));
        self.tap(&[Key::Mouse])
    }

    #[track_caller]
    fn point_at(&mut self, label: &str) -> &mut Self {
        let mut texts = self.player.texts_in(Viewport::WINDOW).into_iter();
        let button = texts.find(|it| it.text.starts_with([' ', '>']) && it.text[1..].trim() == label).expect(label);
        self.player.send(Input::MouseMoved(button.area().centre()));
        self
    }

    #[track_caller]
    fn click(&mut self, label: &str) -> &mut Self {
        self.point_at(label).tap(&[Key::Mouse])
    }

    #[track_caller]
    fn sees(&mut self, words: &str) -> &mut Self {
        self.player.sees(words);
        self
    }

    #[track_caller]
    fn has_written(&mut self, text: &str) -> &mut Self {
        assert_eq!(fs::read_to_string(&self.legend).unwrap_or("nothing".into()), text);
        self
    }

    fn verdict(&self) -> Verdict {
        check(&GameState::new(load(&self.name).unwrap()), &Options::states(50_000)).unwrap().verdict
    }
}

fn ends() -> String {
    object_layer("Things", &(mark(r#"id="1" name="Player""#, [0, 2]) + &mark(r#"id="2" name="Goal""#, [5, 2])))
}

#[test]
fn a_map_with_no_ground_and_no_goal_is_brought_to_a_verdict_by_clicks_and_back_by_undo() {
    let mut designer = Designer::of(&tile_layer("Scenery", "1,1,1,1,1,1"), None);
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
fn the_keyboard_settles_a_doubt() {
    let thing = object_layer(
        "More",
        &mark(r#"id="7" class="Fence""#, [3, 2])
            .replace(r#"y="20" width="10" height="10""#, r#"y="0" width="10" height="30""#),
    );
    let mut designer = Designer::of(&(tile_layer("Ground", "1,1,1,1,1,1") + &ends() + &thing), None);
    assert!(matches!(designer.verdict(), Verdict::Unknown(_)));
    designer
        .tap(&[Function(4), Tab])
        .sees("[3, 1] `Fence` in `More` is left out, because no known word")
        .tap(&[Enter])
        .sees("confirms it");
    designer.tap(&[Enter]).has_written("[legend]\n\"class:Fence\" = \"empty\"\n");
    assert!(matches!(designer.verdict(), Verdict::Beatable(_)));
    designer.tap(&[Enter, Right]).sees("empty to solid").tap(&[Enter]);
    assert_eq!(designer.has_written("[legend]\n\"class:Fence\" = \"solid\"\n").verdict(), Verdict::Unbeatable);
    designer.tap(&[Left, Left, Down, Enter, Left]).sees("the start will be at [1, 2], and no longer at [0, 2]");
    assert_eq!(designer.tap(&[Escape, Escape]).player.model().screen_name(), "playing");
}

#[test]
fn it_shows_what_else_a_choice_changes() {
    let layers = drawn(r#"name="Platforms""#, "...... ...... ...... 111...")
        + &drawn(r#"name="Back""#, "...... ...... ...... ...222");
    let mut designer = Designer::of(&(layers + &ends()), None);
    designer.tap(&[Function(4)]).click_cell([4, 3]).point_at("solid");
    designer
        .sees("3 tiles in `Back`: decor to solid also 3 tiles in `Platforms`: solid to oneway")
        .has_written("nothing");
}

#[test]
fn it_writes_the_fewest_lines_and_none_for_what_is_guessed_anyway() {
    let bats = object_layer("Air", &(mark(r#"id="3" class="Bat""#, [2, 0]) + &mark(r#"id="4" class="Bat""#, [3, 0])));
    let mut designer = Designer::of(&(tile_layer("Ground", "1,1,2,1,1,1") + &ends() + &bats), None);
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
fn what_the_user_wrote_stays_as_it_was_saved() {
    let typed = "# mine\n[tuning]\ndash = true # why\n\n[legend]\n'Tile:2' = 'solid' # needless\n";
    for saved in savings(typed) {
        let mut designer = Designer::of(&(tile_layer("Ground", "1,1,2,3,1,1") + &ends()), Some(&saved));
        designer.tap(&[Function(4)]).click_cell([3, 3]).click("spikes");
        let written = fs::read_to_string(&designer.legend).unwrap();
        assert_eq!(written.contains("\r\n"), saved.contains(&b'\r') && saved.contains(&b'\n'), "{written:?}");
        let added = written.trim_matches(['\u{feff}', '\n']).replace('\r', "");
        assert_eq!(added.trim(), format!("{typed}\"tile:3\" = \"spikes\""));
    }
}

#[test]
fn a_legend_that_something_else_has_just_saved_is_neither_written_over_nor_undone() {
    let mut designer = Designer::of(&(tile_layer("Ground", "1,1,2,3,1,1") + &ends()), None);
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
fn play_offers_the_moves_that_win_and_one_key_takes_them() {
    let gap = r#"<map orientation="orthogonal" width="6" height="8" tilewidth="10" tileheight="10">"#;
    let wall = r#"<object x="0" y="70" width="60" height="10"/><object x="30" y="30" width="10" height="40"/>"#;
    let things = mark(r#"name="Player""#, [0, 6]) + &mark(r#"name="Goal""#, [5, 6]);
    let mut designer = Designer::of(&(tile_layer("Ground", "1,1,1,1,1,1") + &ends()), None);
    fs::write(&designer.name.path, format!("{gap}{}{}</map>", object_layer("Ground", wall), object_layer("", &things)))
        .unwrap();
    let level = load(&designer.name).unwrap();
    let changes = fit(&level, &Options::states(50_000)).unwrap();
    let found =
        [SearchUpdate::Started, SearchUpdate::TuningSuggested(changes)].map(|it| AppEvent::Search(level.clone(), it));
    [AppEvent::LevelReloaded(Ok(level))]
        .into_iter()
        .chain(found)
        .for_each(|news| designer.player.model().handle_event(news));
    designer.sees("he wins with jump_height = 4.25: F5 takes that").tap(&[Function(5)]);
    assert!(matches!(designer.has_written("[tuning]\njump_height = 4.25\n").verdict(), Verdict::Beatable(_)));
    designer.tap(&[Function(4), Char('z')]).has_written("nothing");
}

#[test]
fn a_terminal_shows_every_choice_and_a_text_level_has_no_such_view() {
    let mut designer = Designer::of(&(tile_layer("Ground", "1,1,1,1,1,1") + &ends()), None);
    designer.tap(&[Function(4), Enter]);
    for medium in [Medium::Blocks, Medium::Glyphs] {
        let viewport = Viewport { size: vec2(60.0 * 8.0, 16.0 * 16.0), medium };
        let texts = designer.player.texts_in(viewport);
        let walker = texts.iter().find(|it| it.text.trim() == "walker").unwrap();
        assert!(texts.iter().all(|it| viewport.area().grown(0.1).contains(it.area().max)), "{texts:?} {walker:?}");
    }
    let level = boxhop::start("@\n#").unwrap().level().clone();
    let mut player =
        Player { model: Some(App::for_level(Preferences::default(), LevelName::new("a.txt"), level, None)) };
    assert_eq!(player.tap(&[Function(4)]).model().screen_name(), "playing");
}
