//! Folders with a `game.toml`.

mod finding;
mod outputs;
mod privacy;
mod toolchain;

use crate::common;
use crate::common::folder;
use crate::common::folder::{assert_refused, damaged, savings};
use crate::common::player::Player;
use crate::common::rooms::project;
use crate::common::{Home, seeded, text};
use boxhop::engine::{Color, Key};
use boxhop::format::saves::Preferences;
use boxhop::format::{Bundle, Files};
use boxhop::screens::{App, AppEvent, Campaign};
use boxhop::{GameState, Problem, kinds};
use proptest::prelude::*;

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

fn files(game: impl Into<Vec<u8>>) -> [(&'static str, Vec<u8>); 4] {
    let rooms = project(&[("Hall", [0, 0], "@... ####"), ("Cellar", [4, 0], "@..G ####")]);
    [
        ("game.toml", game.into()),
        ("one.txt", text("name = 'One'\npalette = 'damp'\n[tuning]\nrun_speed = 12", "...... o.@..G ######").into()),
        ("rooms.ldtk", rooms.to_string().into()),
        ("deep/two.txt", "@...G\n#####".into()),
    ]
}

fn read(game: impl Into<Vec<u8>>) -> Result<Campaign, Problem> {
    Campaign::read("game.toml".as_ref(), &kinds::built_in(), &mut Files::from_bundle(Bundle::from_iter(files(game))))
}

fn home() -> Home {
    let home = Home::new();
    files(GAME).into_iter().for_each(|(name, bytes)| home.write(&format!("well/{name}"), bytes));
    home
}

fn digests(campaign: &Campaign) -> Vec<u64> {
    campaign.levels.iter().map(|course| course.level.digest()).collect()
}

#[test]
fn its_settings_lie_beneath_each_levels_own() {
    let game = read(GAME).unwrap();
    let alone = |settings, grid| boxhop::start(&text(settings, grid)).unwrap().level().digest();
    assert_eq!(digests(&game)[0], alone("[tuning]\nair_jumps = 1\nrun_speed = 12", "...... o.@..G ######"));
    assert_eq!(digests(&game)[2], alone("[tuning]\nair_jumps = 1\nrun_speed = 8", "@...G #####"));
    assert_eq!(game.levels[0].level.spec().look.palette.sky, Color::hex(0x102030));
    assert_eq!((&*game.outline.id, game.levels[1].level.terrain().size().x), ("down-the-well", 4));
}

#[test]
fn it_is_the_same_however_it_was_saved() {
    let clean = read(GAME).unwrap();
    for saving in savings(GAME).into_iter().chain([GAME.replace("\"deep/two.txt\"", r"'Deep\Two.txt'").into()]) {
        assert_eq!(digests(&read(saving).unwrap()), digests(&clean));
    }
}

#[test]
fn a_mistake_gets_its_line_and_cause() {
    let mistakes = [
        ("name = \"Down the well\"", "", "game.toml:1", "needs a `name"),
        ("ending =", "endng =", "game.toml:2", "`ending`"),
        ("air_jumps = 1", "air_jumps = 'one'", "game.toml:5", "air_jumps"),
        ("#102030", "blue", "game.toml:10", "a colour"),
        ("like = \"night\"", "like = \"nite\"", "game.toml:9", "unknown palette"),
        ("one.txt", "won.txt", "game.toml:14", "no file won.txt"),
        ("room = ", "rom = ", "game.toml:14", "`room`"),
        ("The sky", "The well", "game.toml:17", "another world"),
        ("coins = 1", "coins = 2", "game.toml:18", "never be opened"),
        ("ending = \"Wet, but out.\"", "music = 'a.toml'", "game.toml:2", "under a `[[world]]`"),
        ("\"Wet, but out.\"", "“Wet”", "game.toml:2", "straight quotes"),
        ("one.txt", "one", "game.toml:14", "did you mean one.txt"),
        ("deep/two", "deep\\two", "game.toml:19", "with `/`"),
        ("deep/two", "deep\\one", "game.toml:19", "with `/`"),
        ("coins = 1", "music = 'none.toml'", "game.toml:18", "can't read the tune"),
        ("coins = 1", "coins = -1", "game.toml:18", "whole number"),
        ("coins = 1", "palette = 'dusk'", "game.toml:18", "above the first `[[world]]`"),
        ("[\"deep/two.txt\"]", "[]", "game.toml:16", "no `levels`"),
        ("[\"deep/two.txt\"]", "[two.txt]", "game.toml:19", "quote"),
        ("ending = \"Wet, but out.\"", "id = '../up'", "game.toml:2", "letters, digits"),
        ("ending =", "ending\u{a0}=", "game.toml:2", "no-break space"),
        ("ending = ", "ending =\u{a0}", "game.toml:2", "no-break space"),
        ("[[world]]", "[world]", "game.toml:16", "double brackets"),
        ("coins = 1", "coins = '1'", "game.toml:18", "without quotes"),
        ("room = ", "from = 'Hall', room = ", "game.toml:14", "not both"),
    ];
    for (right, wrong, place, cause) in mistakes {
        assert_refused(read(GAME.replace(right, wrong)), &[place, cause]);
    }
    assert_refused(read(GAME.replace("\"deep/two.txt\"", &"'one.txt',".repeat(1_000))), &["the limit is 1,000"]);
}

#[test]
fn each_limit_is_named() {
    let many = |count, line: fn(usize) -> String| String::from_iter((0..count).map(line));
    for (game, limit) in [
        (format!("{GAME}#{}", " ".repeat(1 << 20)), "1 MiB"),
        (GAME.to_owned() + &many(99, |it| format!("[[world]]\nname = '{it}'\nlevels = ['one.txt']\n")), "is 100"),
        (GAME.to_owned() + &many(256, |it| format!("[palettes.p{it}]\n")), "is 256"),
        (GAME.replace("Wet", &"o".repeat(2_000)), "2,000 characters"),
        (format!("needs = [{}]\n{GAME}", "'dash',".repeat(101)), "`needs`; the limit is 100"),
        (format!("optional = [{}]\n{GAME}", "'dash',".repeat(101)), "`optional`; the limit is 100"),
    ] {
        assert_refused(read(game), &["game.toml:", limit]);
    }
    let run = format!("boxhop replay 2\ntuning {}\n1", "a=1 ".repeat(20_000));
    assert_refused(run.parse::<boxhop::format::Replay>(), &["replay:2", "64 KiB"]);
}

#[test]
fn an_image_is_found_as_a_level_is() {
    let home = home();
    home.run("render sandbox -o well/deep/sky.png").ok();
    home.write("well/game.toml", format!("backdrop = 'Deep\\Sky.PNG'\n{GAME}"));
    home.run("inspect well/one.txt").ok();
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_damage_to_its_file_panics(game in damaged(GAME.into())) {
        folder::assert_sound(read(game).map(|game| game.levels[0].level.clone()));
    }
}

#[test]
fn it_has_its_own_title_worlds_and_ending_and_coins_open_a_world() {
    let mut app = App::new(Preferences::default());
    app.handle_event(AppEvent::CampaignLoaded(read(GAME).unwrap().into()));
    let mut player = Player { model: Some(app) };
    player.sees("Down the well").tap(&[Key::Enter]).sees("The well").click("One");
    player.hold(Key::Right, 90).tap(&[Key::Enter]).hold(Key::Right, 90).tap(&[Key::Enter]);
    player.sees("The sky").sees("find 1 more coin").click("two").sees("locked");
    player.tap(&[Key::Left]).click("One").hold(Key::Left, 30).hold(Key::Right, 120).tap(&[Key::Escape]);
    player.tap(&[Key::Right]).click("two").hold(Key::Right, 90).tap(&[Key::Enter]).wait(60).sees("Wet, but out.");
}

#[test]
fn check_and_playtest_take_the_folder_or_its_file_and_a_level_finds_its_game() {
    let home = home();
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
    assert!(reports.len() == 3 && reports.iter().all(|it| it["complete"] == true), "{reports:?}");
    assert!(home.read("cave/game.toml").contains("name = \"cave\""));
    home.write("other/up.txt", "mine");
    home.run("new other/").fails_with("exists");
    assert_eq!((home.read("other/up.txt"), std::fs::read_dir(home.path("other")).unwrap().count()), ("mine".into(), 1));
}

#[test]
fn a_program_carries_its_game() {
    let game = Campaign::from_bundle(&boxhop::embed!("$CARGO_MANIFEST_DIR/assets/starter/game"), &kinds::built_in());
    assert_eq!(game.map(|it| (it.outline.name, it.levels.len())).unwrap(), ("My game".into(), 3));
}

#[test]
fn a_page_holds_the_same_levels_and_the_same_pictures() {
    let kinds = kinds::built_in();
    for game in [read(GAME).unwrap(), Campaign::built_in(&kinds).unwrap()] {
        let packed = Campaign::unpack(&game.pack().unwrap(), &kinds).unwrap();
        assert_eq!(digests(&packed), digests(&game));
        for (one, other) in game.levels.iter().zip(&packed.levels) {
            assert!(privacy::painted(one) == privacy::painted(other), "{}", one.key);
        }
    }
}

#[test]
fn export_refuses_before_it_builds() {
    let home = home();
    home.run("export well -o well/one.txt").fails_with("must end in `.html`");
    home.run("export well --room Hall -o well.html").fails_with("not a whole game");
    let mut without_rust = home.command("export well -o well.html");
    let ran =
        common::Ran::from(without_rust.env("PATH", "").env("XDG_CACHE_HOME", home.path("cache")).output().unwrap());
    ran.fails_with("`export` needs Rust");
    assert!(ran.err.contains("add `id = \"down-the-well\"`"), "{ran:?}");
    assert!(ran.err.lines().count() == 2 && !home.path("well.html").exists(), "{ran:?}");
    home.write("well/deep/two.txt", "@#G\n###");
    common::Ran::from(without_rust.output().unwrap()).fails_with("`deep/two` can't be won");
}

#[test]
fn a_world_that_wants_a_coin_that_he_cant_get_to_fails_every_command() {
    let home = home();
    home.write("well/one.txt", "o#@..G\n######");
    for command in ["check well", "playtest well", "export well -o well.html"] {
        let ran = home.run(command);
        assert!(ran.code == Some(2) && format!("{ran:?}").contains("the player can get at most 0"), "{ran:?}");
    }
}

#[test]
fn a_levels_key_depends_on_no_other_level() {
    let home = Home::new();
    ["a/1.txt", "b/1.txt", "b/2.txt"].into_iter().for_each(|name| home.write(name, "@G\n##"));
    let keys = |levels: &str| {
        home.write("game.toml", format!("name = 'Mine'\n[[world]]\nname = 'All'\nlevels = [{levels}]"));
        let game = Campaign::read(&home.path("game.toml"), &kinds::built_in(), &mut Files::default()).unwrap();
        Vec::from_iter(game.levels.into_iter().map(|course| course.key))
    };
    assert_eq!(keys(r"'./A\1.txt'"), ["a/1"]);
    assert_eq!(keys("'a/1.txt', 'b/1.txt', 'b/2.txt'"), ["a/1", "b/1", "b/2"]);
    assert_eq!(keys("'b/1.txt', 'b/2.txt', 'a/1.txt', 'b/2.txt'"), ["b/1", "b/2", "a/1", "b/2#2"]);
}

#[test]
fn a_save_that_adds_a_level_leaves_him_in_play_and_a_broken_one_shows_on_any_screen() {
    let mut app = App::new(Preferences::default());
    app.handle_event(AppEvent::CampaignLoaded(read(GAME).unwrap().into()));
    let mut player = Player { model: Some(app) };
    player.tap(&[Key::Enter, Key::Enter]).wait(5);
    player
        .model()
        .handle_event(AppEvent::CampaignReloaded(read(GAME.replace("[\"one", "['deep/two.txt', \"one")).map(Box::new)));
    assert_eq!(player.model().state().map(GameState::tick), Some(5));
    player
        .hold(Key::Right, 90)
        .sees("Level won")
        .model()
        .handle_event(AppEvent::CampaignReloaded(read("name =").map(Box::new)));
    player.sees("bad TOML").tap(&[Key::Enter]).sees("Cellar");
}

#[test]
fn a_level_that_is_not_yet_listed_is_told_so() {
    let home = Home::new();
    home.run("new well/").ok();
    home.run("new well").fails_with("end the name with `/`");
    home.write("well/more.txt", "@.K.G\n#####");
    home.run("inspect well/more.txt").fails_with("game.toml, add this file to its `levels`");
    for (line, hint) in [("dark = True", "lower case"), ("tuning.jump_height = 4,5", "takes a `.`")] {
        home.write("slip.txt", format!("+++\n{line}\n+++\n@G\n##"));
        home.run("inspect slip.txt").fails_with(hint);
    }
}
