//! What the words of a name suggest.

pub const DECOR: &str = "decor";
/// Not terrain.
pub const MOVING: &str = "moving";
pub const SOLID: &str = "solid";
/// One-way if a word or a key made anything else solid, and otherwise solid.
pub const PLATFORM: &str = "platform";
pub const PORTAL: &str = "portal";

/// Each meaning and its words. The highest row that fits wins.
const MEANINGS: [(&str, &str); 15] = [
    (DECOR, "bg background back backdrop fg foreground deco decor decoration scenery parallax water"),
    (MOVING, "moving"),
    ("spikes", "spike hazard lava acid thorn lethal deadly kill death danger saw"),
    ("ladder", "ladder"),
    ("oneway", "oneway semisolid jumpthrough jumpthru"),
    ("spring", "bounce bouncepad jumppad trampoline"),
    ("walker", "enemy mob monster slime"),
    ("coin", "coin gem diamond star treasure fruit item collectible"),
    ("checkpoint", "checkpoint savepoint"),
    ("goal", "goal exit finish flag complete nextlevel"),
    ("start", "start player spawn hero"),
    (
        SOLID,
        "solid ground floor wall terrain dirt stone brick geom geometry hitbox collision collide collided collider collidable",
    ),
    (PLATFORM, "platform"),
    ("spikes", "trap mine"),
    ("empty", "camera bounds light music sound audio"),
];

/// Words before `spawn` that leave it his, and words after `camera` and the like that leave it what it is.
const MINE: [&str; 6] = ["p", "re", "level", "character", "default", "initial"];
const PLACES: [&str; 6] = ["zone", "area", "source", "point", "target", "limit"];

/// The meaning of the highest row that fits a word of any of `names`, or two neighbouring words joined. What is
/// called not solid is decor.
pub fn role_word<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<&'static str> {
    let highest_row = |name| {
        let words = split(name);
        let joined: Vec<String> = words.windows(2).map(|pair| pair.concat()).collect();
        let is_solid = |word: &str| row(word).is_some_and(|row| MEANINGS[row].0 == SOLID);
        let is_denied =
            |word: &String| ["no", "non", "not"].iter().any(|no| word.strip_prefix(no).is_some_and(is_solid));
        // A `LightBridge` is a bridge.
        let counts = |at: usize, word: &str| match row(word).map(|row| MEANINGS[row].0) {
            Some("empty") => words.iter().skip(at + 1).all(|word| row(word).is_some() || PLACES.contains(&&**word)),
            _ => true,
        };
        let single = words.iter().enumerate().filter(|(at, word)| counts(*at, word)).map(|(_, word)| word);
        single.chain(&joined).filter_map(|word| if is_denied(word) { Some(0) } else { row(word) }).min()
    };
    names.into_iter().filter_map(highest_row).min().map(|row| MEANINGS[row].0)
}

/// Whether it is a start only as a `BatSpawn` is, which may be a bat's or that of a hero who is a bat.
pub fn is_somebodys_spawn(name: &str) -> bool {
    let words = split(name);
    let is_somebodys = |at: usize| words[at].starts_with("spawn") && at > 0 && !MINE.contains(&&*words[at - 1]);
    let mut starts =
        (0..words.len()).filter(|&at| row(&words[at]).is_some_and(|row| MEANINGS[row].0 == "start")).peekable();
    starts.peek().is_some() && starts.all(is_somebodys)
}

/// Whether every word of a name means something, but for an `is`.
pub fn is_wholly_known(name: &str) -> bool {
    let mut words = split(name.rsplit(':').next().unwrap_or(name));
    words.retain(|word| word != "is");
    let is_known = |word: &str| row(word).is_some_and(|row| MEANINGS[row].0 != "empty");
    is_known(&words.concat()) || words.iter().all(|word| is_known(word))
}

/// Whether a name makes its things decor only by calling them the foreground, as some authors call their ground.
pub fn is_foreground_name(name: &str) -> bool {
    let words = split(name);
    let mut of_decor = words.iter().filter(|word| row(word) == Some(0)).peekable();
    of_decor.peek().is_some() && of_decor.all(|word| word.starts_with('f'))
}

/// Whether a name says that it is the way that something goes.
pub fn is_path_name(name: &str) -> bool {
    ["path", "route", "circuit", "track", "rail", "waypoint"].iter().any(|word| contains_word(name, word))
}

/// Whether a name says that its things are only a picture. `Water` alone doesn't: it may hold water.
pub fn is_backdrop_name(name: &str) -> bool {
    split(name).iter().any(|word| !word.starts_with("water") && row(word).is_some_and(|row| MEANINGS[row].0 == DECOR))
}

/// Whether `name` holds `word`, or its plural.
pub fn contains_word(name: &str, word: &str) -> bool {
    split(name).iter().any(|own| matches!(own.strip_prefix(word), Some("" | "s")))
}

fn row(word: &str) -> Option<usize> {
    let fits = |known: &str| match word.strip_prefix(known) {
        Some("" | "s") => true,
        Some("es") => known.ends_with(['h', 'o', 'x']),
        _ => known.strip_suffix('y').is_some_and(|stem| word.strip_suffix("ies") == Some(stem)),
    };
    MEANINGS.iter().position(|(_, words)| words.split(' ').any(fits))
}

/// The words of a name in lower case. They end at anything but a letter, and at changes of case.
fn split(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|character: char| !character.is_alphabetic()).filter(|run| !run.is_empty()) {
        let letters: Vec<char> = run.chars().collect();
        let mut word = String::new();
        for (index, letter) in letters.iter().enumerate() {
            let is_lower = |index: usize| letters.get(index).is_some_and(|letter| letter.is_lowercase());
            // The second test ends the capitals of `BGLayer` before the `L`.
            if index > 0 && letter.is_uppercase() && (is_lower(index - 1) || is_lower(index + 1)) {
                words.push(std::mem::take(&mut word));
            }
            word.extend(letter.to_lowercase());
        }
        words.push(word);
    }
    words
}

/// Whether a parameter says where a thing goes.
pub fn is_route_parameter(name: &str) -> bool {
    name == "to" || name == "path"
}

pub fn is_ramp_name(name: &str) -> bool {
    contains_word(name, "slope") || contains_word(name, "ramp")
}

#[cfg(test)]
mod tests {
    use super::role_word;

    #[test]
    fn names_are_read_by_their_words() {
        let cases = [
            ("nez:isOneWayPlatform", Some("oneway")),
            ("one_way", Some("oneway")),
            ("Enemies", Some("walker")),
            ("EnemySpawn", Some("walker")),
            ("BatSpawn", Some("start")),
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
