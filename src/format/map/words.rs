//! Guesses a role from the words in a name, such as `coin` from `GoldCoins`.
//!
//! A *role word* is the name of a role (`spikes`, `coin`, `start`), or one of the hints [`MOVING`] and [`PLATFORM`],
//! which need more context to become a role.

pub const DECOR: &str = "decor";
pub const DOOR: &str = "door";
pub const EMPTY: &str = "empty";
pub const GOAL: &str = "goal";
pub const KEY: &str = "key";
pub const PORTAL: &str = "portal";
pub const SOLID: &str = "solid";
pub const START: &str = "start";
/// A hint that a piece is not terrain. It becomes a moving platform if it has a path, and is otherwise left out.
pub const MOVING: &str = "moving";
/// A hint that a piece is one-way ground if the map has other solid ground, and otherwise solid.
pub const PLATFORM: &str = "platform";

/// Each role word, and the words that suggest it. If a name matches several rows, the earliest wins.
const VOCABULARY: [(&str, &str); 17] = [
    (DECOR, "bg background back backdrop fg foreground deco decor decoration scenery parallax water"),
    (MOVING, "moving"),
    ("spikes", "spike hazard lava acid thorn lethal deadly kill death danger saw"),
    ("ladder", "ladder"),
    ("oneway", "oneway semisolid jumpthrough jumpthru"),
    ("spring", "spring bounce bouncepad jumppad trampoline"),
    ("walker", "enemy mob monster slime"),
    (KEY, "key"),
    ("coin", "coin gem diamond star treasure fruit item collectible"),
    ("checkpoint", "checkpoint savepoint"),
    (GOAL, "goal exit finish flag complete nextlevel"),
    (START, "start begin player spawn hero"),
    (DOOR, "door lock"),
    (
        SOLID,
        "solid ground floor wall terrain dirt stone brick block geom geometry hitbox collision collide collided collider collidable",
    ),
    (PLATFORM, "platform"),
    ("spikes", "trap mine"),
    (EMPTY, "camera bounds light lamp torch music sound audio text label message hint tutorial picture image"),
];
/// The index of decor in [`VOCABULARY`].
const DECOR_ROW: usize = 0;

/// Words that can come before `spawn` in the name of the player's own start, as in `LevelSpawn`.
const PLAYER_SPAWN_PREFIXES: [&str; 6] = ["p", "re", "level", "character", "default", "initial"];
/// Words that can follow `camera`, `light` and the like without changing what the piece is, as in `CameraZone`.
const NEUTRAL_SUFFIXES: [&str; 6] = ["zone", "area", "source", "point", "target", "limit"];

/// How strongly a word suggests the end of a level. An earlier variant is stronger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitWord {
    /// A word such as `end` or `win`, which may also be the end of a rope or of a path.
    Ending,
    /// A word such as `door` or `portal`, which may also lead somewhere within the level.
    Passage,
}

/// The words that mark the goal of a map in which nothing has a word for `goal`.
const EXIT_WORDS: [(ExitWord, &[&str]); 2] = [
    (ExitWord::Ending, &["end", "win", "victory"]),
    (ExitWord::Passage, &["door", "gate", "portal", "teleport", "teleporter", "warp", "target", "next", "transition"]),
];

/// Returns the strongest word in `name` that suggests the end of a level.
pub fn exit_word(name: &str) -> Option<ExitWord> {
    EXIT_WORDS.iter().find(|(_, words)| has_any_word(name, words)).map(|&(strength, _)| strength)
}

/// Returns whether `name` says nothing but that a level ends here, as `level_end` does and `grass_end` doesn't.
pub fn is_only_exit_words(name: &str) -> bool {
    split_into_words(name)
        .iter()
        .all(|word| exit_word(word).is_some() || ["level", "stage", "game"].contains(&word.as_str()))
}

/// Returns whether `name` says that a layer holds the shapes that the game collides with, as opposed to their picture.
pub fn is_collision_name(name: &str) -> bool {
    role_word([name]) == Some(SOLID)
        && has_any_word(name, &["collision", "collide", "collider", "collidable", "hitbox"])
}

/// Returns whether `name` says that the player arrives here from somewhere else.
pub fn is_arrival_name(name: &str) -> bool {
    has_any_word(name, &["destination", "dest", "arrival"])
}

/// Returns whether `name` says that ground can be broken.
pub fn is_breakable_name(name: &str) -> bool {
    has_any_word(name, &["break", "breakable", "cracked", "destructible", "destructable", "destroyable", "fragile"])
}

/// Returns whether a goal's property of this `name` suggests that the goal is locked.
pub fn is_lock_name(name: &str) -> bool {
    has_any_word(name, &["lock", "locked", "key", "need", "needed", "require", "required", "requirement", "cost"])
}

/// Returns whether `name` is just a role's own name, or `Ground` or `Player`, so that reading it is no guess.
pub fn is_plain_name_of(role: &str, name: &str) -> bool {
    let name = name.trim().to_lowercase();
    is_form_of(&name, role) || [(SOLID, "ground"), (START, "player")].contains(&(role, &name))
}

fn has_any_word(name: &str, words: &[&str]) -> bool {
    split_into_words(name).iter().any(|found| words.iter().any(|word| is_form_of(found, word)))
}

/// Guesses what a tile, object or layer is from the words in its `names`. For example, `GoldGems` gives `coin`.
///
/// The result is the name of a role, or one of the hints `moving` and `platform`. If the names suggest several, the one
/// earliest in `VOCABULARY` wins.
pub fn role_word<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<&'static str> {
    let row = names.into_iter().filter_map(best_row_of_name).min()?;
    Some(VOCABULARY[row].0)
}

/// Returns the index of the earliest row of `VOCABULARY` that has a word of `name`. Each row lists the words for one
/// role.
///
/// Two neighbouring words are also tried joined together, so that `OneWay` matches `oneway`.
fn best_row_of_name(name: &str) -> Option<usize> {
    let words = split_into_words(name);
    let mut candidates: Vec<String> = words.windows(2).map(|pair| pair.concat()).collect();
    for (index, word) in words.iter().enumerate() {
        // `EMPTY` words, such as `light`, name things with no part in play. But a `LightBridge` is a bridge, not a
        // light.
        let only_describes =
            role_of_word(word) == Some(EMPTY) && words[index + 1..].iter().any(|later| is_unknown(later));
        if !only_describes {
            candidates.push(word.clone());
        }
    }
    candidates.iter().filter_map(|word| if means_not_solid(word) { Some(DECOR_ROW) } else { row_of_word(word) }).min()
}

/// Returns whether `word` is neither in the vocabulary nor a neutral word such as `zone`.
fn is_unknown(word: &str) -> bool {
    row_of_word(word).is_none() && !NEUTRAL_SUFFIXES.contains(&word)
}

/// Returns whether `word` is a word for solid with a negation in front, such as `nonsolid` or `nocollision`.
fn means_not_solid(word: &str) -> bool {
    let negations = ["no", "non", "not"];
    negations.iter().filter_map(|negation| word.strip_prefix(negation)).any(|rest| role_of_word(rest) == Some(SOLID))
}

/// Returns whether `name` suggests the start only through `spawn` after some other word, as `BatSpawn` does.
///
/// Such a name may mark where an enemy appears, or the start of a hero who is a bat.
pub fn may_be_enemy_spawn(name: &str) -> bool {
    let words = split_into_words(name);
    let mut has_start_word = false;
    for (index, word) in words.iter().enumerate() {
        if role_of_word(word) != Some(START) {
            continue;
        }
        let follows_other_name = index > 0 && !PLAYER_SPAWN_PREFIXES.contains(&words[index - 1].as_str());
        if !(word.starts_with("spawn") && follows_other_name) {
            return false;
        }
        has_start_word = true;
    }
    has_start_word
}

/// Returns whether every word of a property's `name` suggests a role, as in `isOneWay` but not in `deathSound`.
///
/// The word `is` and any prefix that ends in a colon are ignored.
pub fn has_only_role_words(name: &str) -> bool {
    let without_prefix = name.rsplit(':').next().unwrap_or(name);
    let mut words = split_into_words(without_prefix);
    words.retain(|word| word != "is");
    let suggests_role = |word: &str| role_of_word(word).is_some_and(|role| role != EMPTY);
    suggests_role(&words.concat()) || words.iter().all(|word| suggests_role(word))
}

/// Returns whether `name` suggests decor only by saying `foreground` or `fg`. Some authors call their ground that.
pub fn is_foreground_name(name: &str) -> bool {
    let mut decor_words = split_into_words(name);
    decor_words.retain(|word| role_of_word(word) == Some(DECOR));
    // Those two are the only words for decor that begin with an `f`.
    !decor_words.is_empty() && decor_words.iter().all(|word| word.starts_with('f'))
}

/// Returns whether `name` says that something is only a picture. `Water` alone doesn't, since it may hold real water.
pub fn is_backdrop_name(name: &str) -> bool {
    split_into_words(name).iter().any(|word| !word.starts_with("water") && role_of_word(word) == Some(DECOR))
}

/// Returns whether `name` has the word `slope` or `ramp` in it.
pub fn is_ramp_name(name: &str) -> bool {
    contains_word(name, "slope") || contains_word(name, "ramp")
}

/// Returns whether `name` is one of the two parameters that say where a thing, such as a moving platform, goes.
pub fn is_route_parameter(name: &str) -> bool {
    name == "to" || name == "path"
}

/// Returns whether one of the words in `name` is the lower-case `word`, or its plural in `s`.
pub fn contains_word(name: &str, word: &str) -> bool {
    split_into_words(name).iter().any(|found| matches!(found.strip_prefix(word), Some("" | "s")))
}

/// Returns what a single lower-case `word` suggests that a tile or an object is, such as `spikes` for `lava`.
fn role_of_word(word: &str) -> Option<&'static str> {
    row_of_word(word).map(|row| VOCABULARY[row].0)
}

/// Returns the index of the first row of the vocabulary that has `word`, in the singular or the plural.
fn row_of_word(word: &str) -> Option<usize> {
    VOCABULARY.iter().position(|(_, known_words)| known_words.split(' ').any(|known| is_form_of(word, known)))
}

/// Returns whether `word` is `singular` or its English plural, such as `coins`, `heroes` or `enemies`.
fn is_form_of(word: &str, singular: &str) -> bool {
    match word.strip_prefix(singular) {
        Some("" | "s") => true,
        Some("es") => singular.ends_with(['h', 'o', 'x']),
        _ => singular.strip_suffix('y').is_some_and(|stem| word.strip_suffix("ies") == Some(stem)),
    }
}

/// Splits `name` into lower-case words, at every character that isn't a letter and at each change of case.
///
/// For example, `BGLayer_2` gives `bg` and `layer`.
fn split_into_words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|character: char| !character.is_alphabetic()).filter(|run| !run.is_empty()) {
        let letters: Vec<char> = run.chars().collect();
        let is_lower_at = |index: usize| letters.get(index).is_some_and(|letter| letter.is_lowercase());
        let mut word = String::new();
        for (index, letter) in letters.iter().enumerate() {
            // A capital starts a word after a small letter (`oneWay`), or before one (`BGLayer`).
            if index > 0 && letter.is_uppercase() && (is_lower_at(index - 1) || is_lower_at(index + 1)) {
                words.push(std::mem::take(&mut word));
            }
            word.extend(letter.to_lowercase());
        }
        words.push(word);
    }
    words.into_iter().flat_map(split_compound).collect()
}

/// Splits a neutral suffix off a `word` such as `killzone` or `spawnpoint`, unless the whole word is known.
fn split_compound(word: String) -> Vec<String> {
    for suffix in NEUTRAL_SUFFIXES {
        if let Some(stem) = word.strip_suffix(suffix)
            && row_of_word(stem).is_some()
            && row_of_word(&word).is_none()
        {
            return vec![stem.into(), suffix.into()];
        }
    }
    vec![word]
}

#[cfg(test)]
mod tests {
    use super::role_word;

    #[test]
    fn a_name_suggests_the_role_of_its_strongest_known_word() {
        let cases = [
            ("nez:isOneWayPlatform", Some("oneway")),
            ("one_way", Some("oneway")),
            ("Enemies", Some("walker")),
            ("EnemySpawn", Some("walker")),
            ("BatSpawn", Some("start")),
            ("killzone", Some("spikes")),
            ("Spawnpoint", Some("start")),
            ("checkpoint", Some("checkpoint")),
            ("PlayerSpawn", Some("start")),
            ("spawn_point", Some("start")),
            ("LightBridge", None),
            ("PointLight", Some("empty")),
            ("camera_zone", Some("empty")),
            ("Heroes", Some("start")),
            ("BGWalls", Some("decor")),
            ("GROUND2", Some("solid")),
            ("Check Points", Some("checkpoint")),
            ("Moving Platforms", Some("moving")),
            ("NoCollision", Some("decor")),
            ("nonsolid", Some("decor")),
            ("walls_back", Some("decor")),
            ("Mine walls", Some("solid")),
            ("Traps", Some("spikes")),
            ("Playground", None),
            ("stares", None),
            ("", None),
        ];
        for (name, expected) in cases {
            assert_eq!(role_word([name]), expected, "{name}");
        }
    }
}
