//! A level that is written as text reads back as the same level.

use boxhop::format::{parse_level, write_level};
use boxhop::glam::ivec2;
use boxhop::kinds;
use boxhop::rules::{Level, Thing};

fn digest(text: &str) -> u64 {
    boxhop::start(text).unwrap().level().digest()
}

#[test]
fn every_text_level_of_the_project_is_written_back_as_the_same_level() {
    let kinds = kinds::built_in();
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut levels_written = 0;
    for path in glob::glob(&format!("{}/assets/**/*.txt", glob::Pattern::escape(root.to_str().unwrap()))).unwrap() {
        let path = path.unwrap();
        let name = boxhop::format::LevelName::new(&path);
        let level = name.load(&kinds, &mut Default::default()).unwrap();
        let text = write_level(level.spec(), &kinds).unwrap_or_else(|problem| panic!("{}: {problem}", path.display()));
        assert_eq!(digest(&text), level.digest(), "{}", path.display());
        levels_written += 1;
    }
    assert!(levels_written > 10);
}

#[test]
fn slopes_pools_tables_and_settings_are_written() {
    let text = "+++\nname = 'A \"b\"'\nbottom = 'floor'\ngoal = 'right-edge'\nneeds = ['bat']\ntuning.dash = true\n\
                kinds.bat.states = '''\na: hurts, near 3 -> b\nb: chase 2'''\n[legend]\nb = 'bat'\nw = 'water'\n\
                s = { kind = 'slope', left = 0, right = 0.5 }\nc = { kind = 'slope', left = 1, right = 0.25, ceiling = true }\n\
                +++\n..c.../..b..\n@.s../#\\....\n########wow#\n########wHw#\n";
    let kinds = kinds::built_in();
    let written = write_level(&parse_level(text, &kinds).unwrap(), &kinds).unwrap();
    assert_eq!(digest(&written), digest(text));
    let spec = parse_level(&written, &kinds).unwrap();
    assert_eq!((spec.name.as_str(), spec.needs[0].name.as_str()), ("A \"b\"", "bat"));
}

#[test]
fn what_text_cannot_hold_is_refused_by_name() {
    let kinds = kinds::built_in();
    let with = |thing: Thing| {
        let mut spec = parse_level("@.o.G\n#####", &kinds).unwrap();
        spec.add(thing).unwrap();
        Level::build(spec.clone(), &kinds).unwrap();
        write_level(&spec, &kinds).unwrap_err().to_string()
    };
    assert!(with(Thing::at("walker", ivec2(2, 0))).contains("[2, 0] holds both `coin` and `walker`"));
    let between_cells = Thing::at("coin", ivec2(1, 0)).area.moved(ivec2(5, 0));
    assert!(with(Thing::new("coin", between_cells)).contains("the coin at [1, 0] must fill exactly one cell"));
}
