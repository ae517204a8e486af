//! The manual's examples work, and its tables and links are true.

mod links;

use std::fs;
use std::path::Path;

use crate::common;
use boxhop::check::{Options, check};
use boxhop::rules::tiles;
use boxhop::{GameState, Story};

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

fn blocks(name: &str, language: &str) -> Vec<String> {
    let found: Vec<String> = page(name)
        .split("```")
        .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.into()))
        .collect();
    assert!(!found.is_empty(), "{name} has no {language}");
    found
}

#[test]
fn every_level_shown_can_be_won() {
    for level in ["README.md", "docs/reference/levels.md"].into_iter().flat_map(|name| blocks(name, "level")) {
        let start = boxhop::start(&level).unwrap_or_else(|problem| panic!("{problem}"));
        assert!(check(&start, &Options { time: None, ..Options::default() }).unwrap().tape().is_some(), "{level}");
    }
}

#[test]
#[cfg(unix)]
fn the_commands_shown_succeed() {
    let home = common::Home::new();
    for script in
        ["docs/reference/levels.md", "docs/reference/replays.md"].into_iter().flat_map(|name| blocks(name, "sh"))
    {
        let script = format!("boxhop() {{ '{}' \"$@\"; }}\n{script}", env!("CARGO_BIN_EXE_boxhop"));
        let ran = std::process::Command::new("sh").args(["-ec", &script]).current_dir(home.path("")).output().unwrap();
        common::Ran::from(ran).ok();
    }
}

#[test]
fn the_level_that_is_mended_gets_the_reports_shown() {
    let (home, mut level, mut reports) = (common::Home::new(), String::new(), 0);
    for block in page("docs/reference/playtest.md").split("```") {
        match block.split_once('\n') {
            Some(("level", text)) => level = text.into(),
            Some(("diff", lines)) => {
                let side = |other| lines.lines().filter(move |it| !it.starts_with(other)).map(|it| &it[1..]);
                level = level.replacen(&Vec::from_iter(side('+')).join("\n"), &Vec::from_iter(side('-')).join("\n"), 1);
            }
            Some(("console", shown)) => {
                let (command, report) = shown.strip_prefix("$ boxhop ").unwrap().split_once('\n').unwrap();
                home.write("mine.txt", &level);
                assert_eq!(home.run(&format!("{command} --budget 600")).out, report);
                reports += 1;
            }
            _ => {}
        }
    }
    assert_eq!(reports, 3);
}

#[test]
fn the_images_example_loads() {
    let home = common::Home::new();
    let image = boxhop::engine::Image::from_picture(&Default::default(), [80, 16].into(), 1.0);
    ["hills.png", "hero.png", "coin.png"]
        .iter()
        .for_each(|name| home.write(name, boxhop::format::encode_png(&image).unwrap()));
    home.write("images.toml", &blocks("docs/reference/levels.md", "toml")[0]);
    home.run("render first-steps --legend images.toml -o level.png").ok();
}

#[test]
fn the_kind_and_the_ability_shown_are_the_examples_whose_tests_are_run() {
    assert!(page("examples/glide.rs").ends_with(&blocks("docs/reference/abilities.md", "rust")[0]));
    assert!(page("examples/fan.rs").ends_with(&blocks("docs/reference/kinds.md", "rust,no_run")[0]));
}

#[test]
fn every_kind_and_parameter_is_listed() {
    let levels = page("docs/reference/levels.md");
    let row = |name: &str| {
        levels
            .lines()
            .rfind(|line| {
                line.starts_with("| `") && line[1..].split('|').next().unwrap().contains(&format!("`{name}`"))
            })
            .expect(name)
    };
    for kind in boxhop::kinds::built_in().placeable() {
        let listed: Vec<&str> = row(kind.name()).split('|').nth(2).unwrap().split('`').skip(1).step_by(2).collect();
        assert!(
            listed.len() == kind.parameters().len() && kind.parameters().iter().all(|name| listed.contains(name)),
            "{}",
            kind.name()
        );
    }
}

/// The cells, without backticks, of each row of the tables under a heading of the page on moves.
fn rows_on_moves(heading: &str) -> Vec<Vec<String>> {
    let moves = page("docs/reference/moves.md").replace('`', "");
    let section = moves.split("\n## ").find(|section| section.starts_with(heading)).expect(heading);
    let tables = section.split("\n\n").filter(|paragraph| paragraph.starts_with('|'));
    let cells = |row: &str| row.trim_matches('|').split('|').map(|cell| cell.trim().into()).collect();
    tables.flat_map(|table| table.lines().skip(2)).map(cells).collect()
}

#[test]
fn every_setting_is_listed_with_its_default_and_its_range() {
    let (rows, mut settings) = (rows_on_moves("Settings"), boxhop::kinds::built_in().settings());
    let mut listed: Vec<&str> = rows.iter().map(|row| row[0].as_str()).collect();
    listed.sort_unstable();
    settings.sort_unstable();
    assert_eq!(listed, settings);

    let load = |tuning: &str| boxhop::start(&common::text(&format!("[tuning]\n{tuning}"), "H@G ###"));
    for row in &rows {
        let (name, default) = (&row[0], &row[1]);
        let default = match default.strip_prefix("as ") {
            Some(other) => rows.iter().find(|row| row[0] == other).unwrap()[1].clone(),
            None => default.replace("2/3", &(2.0_f64 / 3.0).to_string()),
        };
        let typed = load(&format!("{name} = {default}")).unwrap();
        assert_eq!(typed.level().digest(), load("").unwrap().level().digest(), "{name}");

        let Some((least, most)) = row[2].split_once(" to ").or(row[2].split_once(" or ")) else {
            assert!(row[2].is_empty() && default.parse::<bool>().is_ok(), "{name}");
            continue;
        };
        let is_out_of_range = |value: f64| {
            let value = if name == "body" { format!("[{value}, {value}]") } else { value.to_string() };
            load(&format!("{name} = {value}")).is_err_and(|problem| problem.to_string().contains("must be"))
        };
        let [least, most] = [least, most].map(|end| end.parse::<f64>().unwrap());
        assert_eq!([least - 0.001, least, most, most + 1.0].map(is_out_of_range), [true, false, false, true], "{name}");
    }
}

/// Whether `check` wins from a run-up of 10 tiles, over a `gap` and on to a ledge of that `height`.
fn clears(tuning: &str, gap: usize, height: usize, hold: u32) -> bool {
    let row = |level: usize| {
        let near = ["##########", ".@........"].get(level).unwrap_or(&"..........");
        let far = if level <= height {
            "######"
        } else if level == height + 1 {
            ".....G"
        } else {
            "......"
        };
        format!("{near}{}{far} ", ".".repeat(gap))
    };
    let start = boxhop::start(&common::text(tuning, &(0..15).rev().map(row).collect::<String>())).unwrap();
    check(&start, &Options { hold, ..Options::states(2_000_000) }).unwrap().tape().is_some()
}

/// What happens on a long floor under an open sky.
fn on_the_flat(tuning: &str, inputs: &str) -> Story {
    common::story(tuning, &format!("{} @ {}", ". ".repeat(15), "#".repeat(99)), inputs)
}

/// The tiles across from take-off to landing, in a story with one flight.
fn flight(story: &Story) -> f64 {
    let steps = story.states[1..].array_windows().map(|[before, after]| (before.guy(), after.guy()));
    tiles(steps.filter(|(before, after)| !before.grounded || !after.grounded).map(|(_, after)| after.moved.x).sum())
}

#[track_caller]
fn assert_rounds_to(measured: f64, quoted: &str) {
    let quoted = quoted.trim_end_matches(" s");
    let decimals = quoted.split_once('.').map_or(1, |(_, decimals)| decimals.len());
    assert_eq!(format!("{measured:.decimals$}").parse::<f64>(), quoted.parse(), "{measured}");
}

/// The tuning of each row of "How far he gets", and its figures.
fn reaches() -> [(String, Vec<String>); 4] {
    let rows: [Vec<String>; 4] = rows_on_moves("How far he gets").try_into().unwrap();
    rows.map(|row| (format!("tuning = {{ {} }}", row[0].replace("the defaults", "")), row[1..].into()))
}

#[test]
fn each_plain_leap_carries_as_far_as_is_said() {
    for (tuning, figures) in reaches() {
        let second_move = if tuning.contains("air_jumps") { "1,R 99,R,J" } else { "99,R,U,J,X" };
        assert_rounds_to(flight(&on_the_flat(&tuning, &format!("30,R 21,R,J {second_move}"))), &figures[0]);
    }
}

#[test]
fn each_gap_and_ledge_is_won_and_one_a_tile_greater_is_not() {
    for (tuning, figures) in reaches() {
        let [gap, held_gap, ledge, held_ledge] = [1, 2, 3, 4].map(|column| figures[column].parse::<usize>().unwrap());
        for (hold, gap, ledge) in [(1, gap, ledge), (8, held_gap, held_ledge)] {
            assert!(clears(&tuning, gap, 0, hold), "{tuning}: a gap of {gap}, holding {hold}");
            assert!(clears(&tuning, 0, ledge, hold), "{tuning}: a ledge of {ledge}, holding {hold}");
        }
        assert!(!clears(&tuning, gap + 1, 0, 1) && !clears(&tuning, 0, ledge + 1, 1), "{tuning}");
    }
}

#[test]
fn each_ready_tuning_is_its_levels_and_moves_as_is_said() {
    let (rows, tunings) = (rows_on_moves("Ready tunings"), blocks("docs/reference/moves.md", "toml"));
    assert_eq!((rows.len(), tunings.len()), (3, 3));
    for (row, tuning) in rows.iter().zip(&tunings) {
        assert!(page(&format!("assets/levels/{}.txt", row[0])).contains(&format!("{tuning}\n[legend]")), "{}", row[0]);

        let [run, tap, jump] = ["99,R 99", "1,J 99", "99,R 150,R,J"].map(|inputs| on_the_flat(tuning, inputs));
        let seconds_until = |states: &[GameState], holds: &dyn Fn(&GameState) -> bool| {
            states.iter().position(holds).unwrap() as f64 / 60.0
        };
        let rise = |story: &Story| {
            let top = story.states.iter().map(|state| state.guy().position.y).min().unwrap();
            tiles(story.states[0].guy().position.y - top)
        };
        let measured = [
            seconds_until(&run.states, &|state| state.guy().velocity.x == state.tuning().run_speed),
            tiles(run.end().guy().position.x - run.states[99].guy().position.x),
            rise(&tap),
            rise(&jump),
            seconds_until(&jump.states[100..], &|state| state.guy().velocity.y >= 0),
            flight(&jump),
        ];
        assert_eq!(row.len(), measured.len() + 1);
        measured.into_iter().zip(&row[1..]).for_each(|(measured, quoted)| assert_rounds_to(measured, quoted));
    }
}
