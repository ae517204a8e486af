//! Levels that are read from a bundle in memory are the same as those read from a folder of the same files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use boxhop::engine::{Color, Image, Picture};
use boxhop::format::{Bundle, Files, LevelName, Replay, encode_png};
use boxhop::{GameState, kinds};
use serde_json::json;

use crate::common::folder::{Folder, assert_refused};
use crate::maps::fixture;
use crate::maps::ldtk::{project, whole_room};

/// Returns the files of a Tiled map, a text level and an LDtk project, each of which names other files.
fn sample_files() -> Vec<(&'static str, Vec<u8>)> {
    let copy = |name| fs::read(fixture(name)).unwrap();
    let image = Image::from_picture(&Picture::new(Color::WHITE), [2, 3].into(), 1.0);
    let room_in_own_file = json!({"identifier": "Top", "layerInstances": null, "externalRelPath": "world/Top.ldtkl"});
    vec![
        ("art/sky.png", encode_png(&image).unwrap()),
        ("maps/cave.tmx", copy("cave.tmx")),
        ("maps/cave.legend.toml", "backdrop = '../art/sky.png'\ntuning.dash = true".into()),
        ("maps/parts/rock.tsx", copy("parts/rock.tsx")),
        ("maps/parts/gem.tx", copy("parts/gem.tx")),
        ("hall.txt", "+++\nbackdrop = 'art/./sky.png'\n+++\n@.G\n###".into()),
        ("world.ldtk", project(&[room_in_own_file]).to_string().into()),
        ("world.legend.toml", "backdrop = 'art/sky.png'".into()),
        ("world/Top.ldtkl", whole_room("Top").to_string().into()),
    ]
}

/// Writes the sample files to a new folder, with an empty `runs` folder in it, and returns the folder.
fn sample_folder() -> Folder {
    let folder = Folder::new();
    for (name, bytes) in sample_files() {
        folder.write(name, bytes);
    }
    folder.write("runs/empty", "");
    folder
}

/// Returns access to the sample files in a bundle.
fn sample_bundle() -> Files {
    Files::from_bundle(Bundle::from_iter(sample_files()))
}

/// What is compared between two readings of a level.
#[derive(Debug, PartialEq)]
struct Reading {
    digest: u64,
    notes: Vec<String>,
    backdrop: Arc<Image>,
    /// The files that were asked for, relative to the root folder.
    paths: Vec<PathBuf>,
}

/// Loads the first level in the file `name` under `root`. `new_files` gives access to the disk or to a bundle.
fn read_level(root: &Path, name: &str, new_files: fn() -> Files) -> Reading {
    let kinds = kinds::built_in();
    let found = LevelName::new(root.join(name)).find_levels(&kinds, new_files());
    let mut files = new_files();
    let level = found.levels[0].load(&kinds, &mut files).unwrap();
    Reading {
        digest: level.digest(),
        notes: level.notes().map(String::from).collect(),
        backdrop: level.spec().look.backdrop.clone().unwrap(),
        paths: files.paths.iter().map(|path| path.strip_prefix(root).unwrap().to_owned()).collect(),
    }
}

#[test]
fn a_level_and_the_files_that_it_names_load_the_same_from_a_bundle_as_from_the_disk() {
    let folder = sample_folder();
    for name in ["maps/cave.tmx", "hall.txt", "world.ldtk"] {
        let from_bundle = read_level("".as_ref(), name, sample_bundle);
        assert_eq!(from_bundle, read_level(folder.root(), name, Files::default), "{name}");
    }
}

#[test]
fn a_replay_of_a_bundled_level_is_written_as_for_the_disk_and_finds_its_level_in_the_bundle() {
    let kinds = kinds::built_in();
    let folder = sample_folder();
    let record = |root: &Path, mut files: Files| {
        let name = LevelName::new(root.join("maps/cave.tmx"));
        let start = GameState::new(name.load(&kinds, &mut files).unwrap());
        let replay = Replay::record(&name, &start, &"40,R".parse::<Replay>().unwrap().tape);
        replay.to_file_text(&root.join("runs/cave.replay"), &files)
    };
    let text = record(folder.root(), Files::default());
    assert!(text.contains("legend \"../maps/cave.legend.toml\""), "{text}");
    assert_eq!(record("".as_ref(), sample_bundle()), text);

    let mut files = Files::from_bundle(sample_files().into_iter().chain([("runs/cave.replay", text.into())]).collect());
    let replay = Replay::read("runs/cave.replay".as_ref(), &mut files).unwrap();
    let playback = replay.play(replay.level.as_ref().unwrap().load(&kinds, &mut files).unwrap(), |_| {});
    assert_eq!(playback.end.tick(), 40);
    assert!(playback.report.is_empty());
}

#[test]
fn a_file_that_a_bundle_lacks_is_not_looked_for_on_the_disk() {
    let kinds = kinds::built_in();
    let folder = sample_folder();
    let load = |path: &Path, bundle: Bundle| LevelName::new(path).load(&kinds, &mut Files::from_bundle(bundle));
    let cave = folder.root().join("maps/cave.tmx");
    assert_refused(load(&cave, Bundle::default()), &["cave.tmx", "no such file"]);
    let without_tileset = Bundle::from_iter([(&cave, fs::read(&cave).unwrap())]);
    assert_refused(load(&cave, without_tileset), &["can't read the tileset", "rock.tsx", "no such file"]);
    assert_refused(load("maps/parts/rock.tsx".as_ref(), Bundle::from_iter(sample_files())), &["this is a tileset"]);
}

#[test]
fn a_file_in_a_bundle_hides_the_built_in_level_of_its_name() {
    let files = Files::from_bundle(Bundle::from_iter([("dash", "@\n#".as_bytes())]));
    assert!(!LevelName::find("dash".as_ref(), &files).is_built_in);
    assert!(LevelName::find("ferry".as_ref(), &files).is_built_in);
}
