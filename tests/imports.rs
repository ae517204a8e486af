//! No file imports, by way of others, from itself.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex_lite::Regex;

/// ARCHITECTURE.md says why each of these is a circle.
const CIRCLES: [&[&str]; 2] = [
    &["screens::"],
    &[
        "rules::ability",
        "rules::cast",
        "rules::kind",
        "rules::level",
        "rules::material",
        "rules::part",
        "rules::pen",
        "rules::placement",
        "rules::roster",
        "rules::scene",
        "rules::state",
    ],
];

/// The paths that a module has in its `use` lines, each with whether it only hands that on.
type Modules = BTreeMap<String, Vec<(bool, String)>>;

fn read(folder: &Path, name: &str, modules: &mut Modules) {
    let line = Regex::new(r"(?m)^(pub(?:\(\w+\))? )?use ([^;]*);").unwrap();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let module = if stem == "mod" { name.into() } else { format!("{name}::{stem}") };
        if path.is_dir() {
            read(&path, &module, modules);
        } else if path.extension().unwrap() == "rs" && stem != "tests" {
            let text = fs::read_to_string(&path).unwrap();
            let uses = line
                .captures_iter(&text)
                .flat_map(|it| paths(&it[2]).into_iter().map(move |path| (it.get(1).is_some(), path)));
            modules.insert(module, uses.collect());
        }
    }
}

/// `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`.
fn paths(tree: &str) -> Vec<String> {
    let (mut all, mut prefixes) = (Vec::new(), Vec::new());
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let word = piece.trim_end_matches(['{', '}', ',']).split_whitespace().next().unwrap_or_default();
        if piece.ends_with('{') {
            prefixes.push(word);
        } else if !word.is_empty() {
            all.push(prefixes.concat() + word);
        }
        prefixes.truncate(prefixes.len() - usize::from(piece.ends_with('}')));
    }
    all
}

/// The module that defines what `path` means in `from`, unless that is another crate's.
fn home(path: &str, from: &str, modules: &Modules) -> Option<String> {
    let mut module = from.to_owned();
    for (index, word) in path.split("::").enumerate() {
        let inner = format!("{module}::{word}");
        match word {
            "crate" => module = word.into(),
            "super" => module = module.rsplit_once("::")?.0.into(),
            "self" => {}
            _ if modules.contains_key(&inner) => module = inner,
            _ if index == 0 => return None,
            _ => {
                let handed_on = modules.get(&module)?.iter().find(|(_, path)| path.rsplit("::").next() == Some(word));
                return handed_on.map_or(Some(module.clone()), |(_, path)| home(path, &module, modules));
            }
        }
    }
    Some(module)
}

#[test]
fn there_are_only_two_circles() {
    let mut modules = Modules::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "crate", &mut modules);
    let imports = |from: &str| {
        let used = modules[from].iter().filter(|(is_handed_on, _)| !is_handed_on);
        BTreeSet::from_iter(used.filter_map(|(_, path)| home(path, from, &modules)).filter(|to| to != from))
    };
    let mut left: BTreeMap<&str, _> = modules.keys().map(|name| (name.as_str(), imports(name))).collect();
    assert!(left["crate::rules::step"].contains("crate::rules::state"));
    let is_in = |circle: &[&str], name: &str| circle.iter().any(|start| name["crate::".len()..].starts_with(start));
    for (from, imports) in &mut left {
        imports.retain(|to| !CIRCLES.iter().any(|circle| is_in(circle, from) && is_in(circle, to)));
    }
    // What imports nothing that is left is in no circle.
    while let Some((&leaf, _)) =
        left.iter().find(|(_, imports)| imports.iter().all(|to| !left.contains_key(to.as_str())))
    {
        left.remove(leaf);
    }
    assert_eq!(Vec::from_iter(left.into_keys()), [""; 0], "these are in a circle, or import from one");
}
