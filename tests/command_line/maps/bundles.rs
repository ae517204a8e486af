//! A bundle gives what a folder of the same files gives.

use std::fs;
use std::path::{Path, PathBuf};

use boxhop::engine::{Color, Image, Picture};
use boxhop::format::{Bundle, Files, LevelName, Replay, encode_png};
use boxhop::{GameState, kinds};
use serde_json::json;

use crate::common::folder::{Folder, assert_refused};
use crate::maps::fixture;
use crate::maps::ldtk::{project, whole_room};

fn game() -> Vec<(&'static str, Vec<u8>)> {
    let copy = |name| fs::read(fixture(name)).unwrap();
    let image = Image::from_picture(&Picture::new(Color::WHITE), [2, 3].into(), 1.0);
    let outside = json!({"identifier": "Top", "layerInstances": null, "externalRelPath": "world/Top.ldtkl"});
    vec![
        ("art/sky.png", encode_png(&image).unwrap()),
        ("maps/cave.tmx", copy("cave.tmx")),
        ("maps/cave.legend.toml", "backdrop = '../art/sky.png'\ntuning.dash = true".into()),
        ("maps/parts/rock.tsx", copy("parts/rock.tsx")),
        ("maps/parts/gem.tx", copy("parts/gem.tx")),
        ("hall.txt", "+++\nbackdrop = 'art/./sky.png'\n+++\n@.G\n###".into()),
        ("world.ldtk", project(&[outside]).to_string().into()),
        ("world.legend.toml", "backdrop = 'art/sky.png'".into()),
        ("world/Top.ldtkl", whole_room("Top").to_string().into()),
    ]
}

/// The folder, and its path.
fn on_disk(files: &[(&str, Vec<u8>)]) -> (Folder, PathBuf) {
    let folder = Folder::new();
    files.iter().for_each(|(name, bytes)| _ = folder.write(name, bytes));
    let root = folder.write("runs/empty", "").ancestors().nth(2).unwrap().into();
    (folder, root)
}

#[test]
fn a_level_and_all_that_it_names_load_the_same() {
    let (kinds, (_folder, root)) = (kinds::built_in(), on_disk(&game()));
    for name in ["maps/cave.tmx", "hall.txt", "world.ldtk"] {
        let load = |root: &Path, files: fn() -> Files| {
            let (rooms, mut files) = (LevelName::new(root.join(name)).find_levels(&kinds, files()), files());
            let level = rooms.levels[0].load(&kinds, &mut files).unwrap();
            let asked = files.paths.iter().map(|path| path.strip_prefix(root).unwrap().to_owned());
            let notes = Vec::from_iter(level.notes().map(String::from));
            (level.digest(), notes, level.spec().look.backdrop.clone().unwrap(), Vec::from_iter(asked))
        };
        assert_eq!(
            load("".as_ref(), || Files::from_bundle(Bundle::from_iter(game()))),
            load(&root, Files::default),
            "{name}"
        );
    }
}

#[test]
fn a_replay_is_written_the_same_and_finds_its_level() {
    let (kinds, (_folder, root)) = (kinds::built_in(), on_disk(&game()));
    let record = |root: &Path, mut files: Files| {
        let name = LevelName::new(root.join("maps/cave.tmx"));
        let start = GameState::new(name.load(&kinds, &mut files).unwrap());
        let replay = Replay::record(&name, &start, &"40,R".parse::<Replay>().unwrap().tape);
        replay.to_file_text(&root.join("runs/cave.replay"), &files)
    };
    let text = record(&root, Files::default());
    assert!(text.contains("legend \"../maps/cave.legend.toml\""), "{text}");
    assert_eq!(record("".as_ref(), Files::from_bundle(Bundle::from_iter(game()))), text);

    let mut files = Files::from_bundle(game().into_iter().chain([("runs/cave.replay", text.into())]).collect());
    let replay = Replay::read("runs/cave.replay".as_ref(), &mut files).unwrap();
    let playback = replay.play(replay.level.as_ref().unwrap().load(&kinds, &mut files).unwrap(), |_| {});
    assert_eq!((playback.end.tick(), playback.report), (40, Vec::new()));
}

#[test]
fn what_a_bundle_lacks_is_not_looked_for_on_the_disk() {
    let (kinds, (_folder, root)) = (kinds::built_in(), on_disk(&game()));
    let load = |path: &Path, bundle: Bundle| LevelName::new(path).load(&kinds, &mut Files::from_bundle(bundle));
    let cave = root.join("maps/cave.tmx");
    assert_refused(load(&cave, Bundle::default()), &["cave.tmx", "no such file"]);
    let alone = Bundle::from_iter([(&cave, fs::read(&cave).unwrap())]);
    assert_refused(load(&cave, alone), &["can't read the tileset", "rock.tsx", "no such file"]);
    assert_refused(load("maps/parts/rock.tsx".as_ref(), Bundle::from_iter(game())), &["this is a tileset"]);
}

#[test]
fn a_file_in_a_bundle_hides_the_built_in_level_of_its_name() {
    let files = Files::from_bundle(Bundle::from_iter([("dash", "@\n#".as_bytes())]));
    assert_eq!(["dash", "ferry"].map(|typed| LevelName::find(typed.as_ref(), &files).is_built_in), [false, true]);
}
