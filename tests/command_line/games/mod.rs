//! Games, which are folders with a `game.toml`. This file has a sample game, and tests of playing and exporting it.

mod finding;
mod manifest;
mod outputs;
mod privacy;
mod toolchain;

use boxhop::engine::{Image, Key};
use boxhop::format::saves::Preferences;
use boxhop::format::{Bundle, Files};
use boxhop::screens::{App, AppEvent, Campaign, CampaignLevel};
use boxhop::{GameState, Problem, kinds};

use crate::common::player::Player;
use crate::common::rooms::project;
use crate::common::{Home, Ran, text};

/// The `game.toml` of the sample game. Tests of error messages depend on its line numbers.
const GAME: &str = r##"name = "Down the well"
ending = "Wet, but out."

[tuning]
air_jumps = 1
run_speed = 8

[palettes.damp]
like = "night"
sky = "#102030"

[[world]]
name = "The well"
levels = ["one.txt", { file = "rooms.ldtk", room = "Cellar" }]

[[world]]
name = "The sky"
coins = 1
levels = ["deep/two.txt"]
"##;

/// Returns the name and contents of each file of the sample game, with `game` as its `game.toml`.
fn sample_files(game: impl Into<Vec<u8>>) -> [(&'static str, Vec<u8>); 4] {
    let rooms = project(&[("Hall", [0, 0], "@... ####"), ("Cellar", [4, 0], "@..G ####")]);
    [
        ("game.toml", game.into()),
        ("one.txt", text("name = 'One'\npalette = 'damp'\n[tuning]\nrun_speed = 12", "...... o.@..G ######").into()),
        ("rooms.ldtk", rooms.to_string().into()),
        ("deep/two.txt", "@...G\n#####".into()),
    ]
}

/// Reads the sample game from memory, with `game` as its `game.toml`.
fn read_sample(game: impl Into<Vec<u8>>) -> Result<Campaign, Problem> {
    Campaign::read(
        "game.toml".as_ref(),
        &kinds::built_in(),
        &mut Files::from_bundle(Bundle::from_iter(sample_files(game))),
    )
}

/// Creates a home folder that has the sample game in the folder `well`.
fn home_with_sample() -> Home {
    let home = Home::new();
    for (name, bytes) in sample_files(GAME) {
        home.write(&format!("well/{name}"), bytes);
    }
    home
}

/// Lists the digest of each level of `campaign`.
fn digests(campaign: &Campaign) -> Vec<u64> {
    campaign.levels.iter().map(|listed| listed.level.digest()).collect()
}

/// Draws the whole of a level, as it is at its start.
fn paint(listed: &CampaignLevel) -> Image {
    let (picture, size, scale) = boxhop::show::overview(&GameState::new(listed.level.clone()));
    Image::from_picture(&picture, size, scale)
}

/// Runs `boxhop export` with no Rust on its path, so that it does everything up to compiling the page and then fails.
fn export_without_rust(home: &Home, arguments: &str) -> Ran {
    let mut command = home.command(&format!("export {arguments}"));
    command.env("PATH", "").env_remove("RUSTC").env("XDG_CACHE_HOME", home.path("cache"));
    command.output().unwrap().into()
}

#[test]
fn a_game_is_played_from_its_title_to_its_ending_and_coins_open_a_world() {
    let mut app = App::new(Preferences::default());
    app.handle_event(AppEvent::CampaignLoaded(read_sample(GAME).unwrap().into()));
    let mut player = Player { model: Some(app) };
    player.sees("Down the well").tap(&[Key::Enter]).sees("The well").click("One");
    player.hold(Key::Right, 90).tap(&[Key::Enter]).hold(Key::Right, 90).tap(&[Key::Enter]);
    player.sees("The sky").sees("find 1 more coin").click("two").sees("locked");
    player.tap(&[Key::Left]).click("One").hold(Key::Left, 30).hold(Key::Right, 120).tap(&[Key::Escape]);
    player.tap(&[Key::Right]).click("two").hold(Key::Right, 90).tap(&[Key::Enter]).wait(60).sees("Wet, but out.");
}

#[test]
fn check_and_playtest_take_the_folder_or_its_file_and_a_level_finds_its_game() {
    let home = home_with_sample();
    for command in ["check well", "check well/game.toml", "playtest well/"] {
        assert_eq!(home.run(&format!("{command} --json --budget 60")).ok().json().len(), 3, "{command}");
    }
    home.run("check well/deep/two.txt --save-replay win.replay").ok();
    assert!(home.read("win.replay").contains("run_speed=8"), "{}", home.read("win.replay"));
    for level in ["", "--level well"] {
        assert_eq!(home.run(&format!("replay win.replay --headless {level}")).ok().err, "");
    }
}

#[test]
fn a_new_game_passes_its_own_playtest_and_overwrites_nothing() {
    let home = Home::new();
    home.run("new cave/").ok();
    let reports = home.run("playtest cave --json --budget 60").ok().json();
    assert!(reports.len() == 3 && reports.iter().all(|report| report["complete"] == true), "{reports:?}");
    assert!(home.read("cave/game.toml").contains("name = \"cave\""));
    home.write("other/up.txt", "mine");
    home.run("new other/").fails_with("exists");
    assert_eq!((home.read("other/up.txt"), std::fs::read_dir(home.path("other")).unwrap().count()), ("mine".into(), 1));
}

#[test]
fn a_program_can_embed_a_games_folder() {
    let game = Campaign::from_bundle(&boxhop::embed!("$CARGO_MANIFEST_DIR/assets/starter/game"), &kinds::built_in());
    assert_eq!(game.map(|game| (game.outline.name, game.levels.len())).unwrap(), ("My game".into(), 3));
}

#[test]
fn a_game_that_is_packed_for_a_page_has_the_same_levels_and_looks_the_same() {
    let kinds = kinds::built_in();
    for game in [read_sample(GAME).unwrap(), Campaign::built_in(&kinds).unwrap()] {
        let packed = Campaign::unpack(&game.pack().unwrap(), &kinds).unwrap();
        assert_eq!(digests(&packed), digests(&game));
        for (one, other) in game.levels.iter().zip(&packed.levels) {
            assert!(paint(one) == paint(other), "{}", one.key);
        }
    }
}

#[test]
fn export_reports_its_errors_and_notes_before_it_compiles_anything() {
    let home = home_with_sample();
    home.run("export well -o well/one.txt").fails_with("must end in `.html`");
    home.run("export well --room Hall -o well.html").fails_with("not a whole game");
    let ran = export_without_rust(&home, "well -o well.html");
    ran.fails_with("`export` needs Rust");
    assert!(ran.err.contains("add `id = \"down-the-well\"`"), "{ran:?}");
    assert!(ran.err.lines().count() == 2 && !home.path("well.html").exists(), "{ran:?}");
    home.write("well/deep/two.txt", "@#G\n###");
    export_without_rust(&home, "well -o well.html").fails_with("`deep/two` can't be won");
}

#[test]
fn a_world_that_needs_an_unreachable_coin_fails_check_playtest_and_export() {
    let home = home_with_sample();
    home.write("well/one.txt", "o#@..G\n######");
    for command in ["check well", "playtest well", "export well -o well.html"] {
        let ran = home.run(command);
        assert!(ran.code == Some(2) && format!("{ran:?}").contains("the player can get at most 0"), "{ran:?}");
    }
}

#[test]
fn adding_a_level_does_not_interrupt_play_and_a_broken_game_toml_is_shown_on_any_screen() {
    let mut app = App::new(Preferences::default());
    app.handle_event(AppEvent::CampaignLoaded(read_sample(GAME).unwrap().into()));
    let mut player = Player { model: Some(app) };
    player.tap(&[Key::Enter, Key::Enter]).wait(5);
    let with_new_first_level = read_sample(GAME.replace("[\"one", "['deep/two.txt', \"one"));
    player.model().handle_event(AppEvent::CampaignReloaded(with_new_first_level.map(Box::new)));
    assert_eq!(player.model().state().map(GameState::tick), Some(5));
    player.hold(Key::Right, 90).sees("Level won");
    player.model().handle_event(AppEvent::CampaignReloaded(read_sample("name =").map(Box::new)));
    player.sees("bad TOML").tap(&[Key::Enter]).sees("Cellar");
}

#[test]
fn an_unknown_glyph_in_an_unlisted_level_suggests_adding_the_level_to_its_game() {
    let home = Home::new();
    home.run("new well/").ok();
    home.run("new well").fails_with("end the name with `/`");
    home.write("well/more.txt", "@.K.G\n#####");
    home.run("inspect well/more.txt").fails_with("game.toml, add this file to its `levels`");
    for (line, hint) in [("dark = True", "lower case"), ("tuning.jump_height = 4,5", "takes a `.`")] {
        home.write("typo.txt", format!("+++\n{line}\n+++\n@G\n##"));
        home.run("inspect typo.txt").fails_with(hint);
    }
}
