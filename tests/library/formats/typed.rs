//! The mistakes that people make when they type a file. Each is either accepted, or gets an error that names its cause.

use std::sync::Arc;

use boxhop::engine::{Color, Image, Picture};
use boxhop::format::{Bundle, Files, GameManifest, LevelName, encode_png};
use boxhop::rules::{Kinds, Level};
use boxhop::{Problem, kinds};

use crate::common::folder::assert_refused;

pub const GRID: &str = ".@..G\n#####\n";

/// Loads the level `name` from these `files`, which are pairs of a name and a text. There is also a `sheet.png` of 4
/// x 1 pixels.
pub fn load_from_memory(kinds: &Kinds, name: &str, files: &[(&str, &str)]) -> Result<Arc<Level>, Problem> {
    let image = encode_png(&Image::from_picture(&Picture::new(Color::WHITE), [4, 1].into(), 1.0)).unwrap();
    let files = files.iter().map(|&(name, text)| (name, text.as_bytes().to_vec())).chain([("sheet.png", image)]);
    LevelName::new(name).load(kinds, &mut Files::from_bundle(Bundle::from_iter(files)))
}

/// Loads `text` as the file `level.txt`.
fn load_level(text: &str) -> Result<Arc<Level>, Problem> {
    load_from_memory(&kinds::built_in(), "level.txt", &[("level.txt", text)])
}

/// Asserts that `text` gives an error that contains `cause`, whether it is read as a legend file, a `game.toml` or a
/// tune.
#[track_caller]
fn assert_every_toml_file_says(text: &str, cause: &str) {
    let kinds = kinds::built_in();
    let with_legend = load_from_memory(&kinds, "a.txt", &[("a.txt", GRID), ("a.legend.toml", text)]);
    assert_refused(with_legend, &["a.legend.toml", cause]);
    let with_tune = "name = 'G'\n[[world]]\nname = 'W'\nlevels = ['a.txt']\nmusic = 'tune.toml'";
    for (game, file) in [(text, "game.toml"), (with_tune, "tune.toml")] {
        let files = [("game.toml", game), ("tune.toml", text), ("a.txt", GRID)];
        let bundle = Bundle::from_iter(files.map(|(name, text)| (name, text.as_bytes().to_vec())));
        assert_refused(
            GameManifest::read("game.toml".as_ref(), &kinds, &mut Files::from_bundle(bundle)),
            &[file, cause],
        );
    }
}

#[test]
fn a_common_toml_mistake_is_explained_in_every_type_of_toml_file() {
    for (line, cause) in [
        ("dash = yes", "write `true`"),
        ("dash = No", "write `false`"),
        ("dash = off # for now", "write `false`"),
        ("dash = TRUE", "lower case"),
        ("jump_time = .45", "write it as `0.45`"),
        ("to = [6, -.5]", "write it as `-0.5`"),
        ("jump_time = 1.", "write it as `1`"),
        ("jump_height = 04", "write it as `4`"),
        ("jump_time = 0.4s", "no unit, so write `0.4`"),
        ("P = { kind = 'platform', period = 4s }", "no unit, so write `4`"),
        ("jump_height = 4 tiles", "no unit, so write `4`"),
        ("tempo = 120bpm", "no unit, so write `120`"),
        ("jump_time = 400ms", "write `0.4`"),
        ("jump_height = 48px", "in tiles"),
        ("volume = 50%", "without `%`"),
        ("jump_time = 1/2", "no arithmetic"),
        ("jump_time = 0,4", "takes a `.`"),
        ("to = (6, 0)", "square brackets"),
        ("size = 3x1", "in a list"),
        ("name = Cave", "text in quotes"),
        ("name = \"Cave", "closing quote"),
        ("name = “Cave”", "straight quotes"),
        ("name = \"Cave”", "straight quotes"),
        ("name = \"Cave\",", "no `,` or `;`"),
        ("dash = true;", "no `,` or `;`"),
        ("sky = #2b5f8f", "colour in quotes"),
        ("name =", "value is missing"),
        ("```toml", "delete it"),
        ("name: Cave", "written with `=`"),
        ("jump height = 4", "with `_`"),
        ("// faster", "begins with `#`"),
        ("; faster", "begins with `#`"),
        ("dash = true // faster", "begins with `#`"),
        ("backdrop = \"art\\hills.png\"", "with `/`"),
        ("[legend]\n# = \"ice\"", "write `\"#\"` in quotes"),
        ("[legend]\n#={ kind = 'conveyor' }", "write `\"#\"` in quotes"),
        ("[legend]\n@ = 'coin'", "quotes round what is before the `=`"),
        ("[legend]\n. = 'water'", "quotes round what is before the `=`"),
        ("[legend]\n= = 'ice'", "quotes round what is before the `=`"),
        ("[legend]\ntile:4 = 'ice'", "quotes round what is before the `=`"),
    ] {
        assert_refused(load_level(&format!("+++\n{line}\n+++\n{GRID}")), &["level.txt:", cause]);
        assert_every_toml_file_says(line, cause);
    }
}

#[test]
fn a_toml_mistake_that_is_recognised_gets_only_its_real_cause() {
    let problem = load_level(&format!("+++\njump_time = 0.4s\n+++\n{GRID}")).unwrap_err();
    assert_eq!(problem.cause.as_str(), "bad TOML: a number takes no unit, so write `0.4`");
}

#[test]
fn a_toml_mistake_that_is_not_recognised_gets_the_parsers_cause_and_no_guess() {
    for lines in ["tuning.dash = true\ntuning.dash = true", "legend.P = { kind = 'saw', kind = 'saw' }"] {
        let problem = load_level(&format!("+++\n{lines}\n+++\n{GRID}")).unwrap_err();
        assert_eq!(problem.cause.as_str(), "bad TOML: duplicate key", "{lines}");
    }
}

#[test]
fn comments_in_a_legend_that_only_look_like_keys_are_accepted() {
    for lines in ["# = solid", "# ======", "# '#' = 'ice'", "# = 'ice'\n'#' = 'ice'", "[tuning]\n# = 'fast'"] {
        assert!(load_level(&format!("+++\n[legend]\n{lines}\n+++\n{GRID}")).is_ok(), "{lines}");
    }
}

#[test]
fn a_file_of_the_wrong_format_gets_an_error_that_says_what_it_is() {
    for (text, cause) in [
        ("{\\rtf1\\ansi\n.@..G\\\n#####}", "rich text"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS"),
        ("\n\n<!DOCTYPE html>\n<html>", "web page"),
        ("PK\u{3}\u{4}", "word processor"),
        ("<<<<<<< HEAD\n.@.\n=======\n@..\n>>>>>>> main\n###", "merge conflict"),
    ] {
        for name in ["level.txt", "level.tmx", "level.ldtk"] {
            assert_refused(load_from_memory(&kinds::built_in(), name, &[(name, text)]), &[name, cause]);
        }
        assert_every_toml_file_says(text, cause);
    }
}

#[test]
fn comments_above_the_settings_are_accepted() {
    for comments in ["# my level\n", "#########\n# By me #\n#########\n\n", "// draft two\n"] {
        let level = load_level(&format!("{comments}+++\nname = 'Cave'\n+++\n{GRID}")).unwrap();
        assert_eq!((level.spec().name.as_str(), level.terrain().size().y), ("Cave", 2));
    }
}

#[test]
fn a_comment_a_title_or_a_setting_in_the_grid_gets_an_error_that_says_what_it_is() {
    for (above, below, cause) in [
        ("", "# Go", "like a comment"),
        ("", "# the gap is too wide", "comment"),
        ("", "// todo", "comment"),
        ("", "##### # the cellar", "comment"),
        ("# Level one\n", "", "comment"),
        ("Level one\n", "", "title"),
        ("---\nname = 'x'\n---\n", "", "`---` doesn't begin or end the settings"),
        ("```toml\n", "", "lines of just `+++`"),
        ("++++\n", "", "lines of just `+++`"),
        ("[tuning]\n", "", "settings must come first"),
        ("name=\"Cave\"\n", "", "settings must come first"),
        ("", "+++\nname = 'x'\n+++", "settings must come first"),
        ("..x..\n", "", "unknown glyph `x`"),
        ("--xy-\n", "", "unknown glyph `-`"),
    ] {
        assert_refused(load_level(&format!("{above}{GRID}{below}")), &["level.txt:", cause]);
    }
    assert_refused(load_level(&format!("+++\nname = 'x'\n---\n{GRID}")), &["closing `+++`"]);
}

#[test]
fn rows_that_only_look_like_comments_are_accepted() {
    for grid in ["# Go\n# @ \n####", "#.Go\n#.@.\n####", "# oo\n.@.G\n####", "# Go #\n..@...\n######"] {
        assert!(load_level(grid).is_ok(), "{grid}");
    }
}
