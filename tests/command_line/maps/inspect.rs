//! Runs `boxhop inspect` as a user would, and checks its plain and JSON output.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::folder::Folder;
use crate::maps::{fixture, tmx};

/// Runs `boxhop inspect` on `level` with `flags`, and returns its exit code, stdout and stderr.
fn inspect(level: &Path, flags: &[&str]) -> (Option<i32>, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_boxhop")).arg("inspect").arg(level).args(flags).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// Returns what `boxhop inspect --json` prints for `level`.
fn inspect_json(level: &Path) -> Value {
    serde_json::from_str(&inspect(level, &["--json"]).1).unwrap()
}

#[test]
fn json_holds_the_terrain_the_start_the_goal_and_the_counts() {
    let folder = Folder::new();
    let expected = json!({
        "name": "level", "width": 4, "height": 2, "grid": ["....", "#=^H"], "start": [0, 0], "goal": [3, 0],
        "counts": {"coin": 2, "goal": 1}, "notes": [],
    });
    assert_eq!(inspect_json(&folder.write("level.txt", "@ooG\n#=^H")), expected);
    assert_eq!(inspect_json(&folder.write("level.txt", "+++\ngoal = 'right-edge'\n+++\n@.\n##"))["goal"], "right-edge");
    let bare = inspect_json(&folder.write("level.txt", "..\n.#"));
    assert_eq!((&bare["goal"], &bare["start"]), (&Value::Null, &json!([1, 0])));
    assert!(bare["notes"][0].as_str().unwrap().contains("no start"));
}

#[test]
fn plain_output_shows_the_things_in_the_grid_and_lists_the_notes() {
    let (code, shown, _) = inspect(&fixture("cave.tmx"), &[]);
    assert_eq!(code, Some(0));
    for part in ["cave: 12 x 6 cells", "\nd@.H.......G\n", "goal    [11, 4]", "1 platform (p)", "\n  layer `Höhle`: "]
    {
        assert!(shown.contains(part), "{shown}\nlacks {part}");
    }
}

#[test]
fn a_map_with_no_terrain_is_mended_by_editing_its_printed_legend() {
    let folder = Folder::new();
    let map = folder.write(
        "map.tmx",
        tmx(&crate::maps::object_layer("Things&#x9b;2J", r#"<object y="30" width="60" height="10"/>"#)),
    );
    let (code, shown, error) = inspect(&map, &["--json"]);
    assert_eq!((code, shown.as_str()), (Some(2), ""));
    assert!(error.contains("--write-legend") && !error.contains('\u{9b}'), "{error}");

    let (_, legend, _) = inspect(&map, &["--print-legend"]);
    folder.write("map.legend.toml", legend.replace("\"empty\"", "\"solid\"").replace("\n# ", "\n"));
    assert_eq!(inspect_json(&map)["grid"][3], "######");
}
