//! The checksum of a state and the digest of a level, which replays and saves store.
//!
//! This is the only file that knows what goes into them, and in what order. Both are 64-bit FNV-1a over little-endian
//! numbers, so they are the same on every machine.
//!
//! Stored values must keep matching, which the tests of stored files check. So:
//!
//! - Whatever is hashed here keeps its place for good, even where the live types have since been rearranged.
//! - Anything new is hashed at the end, with its name, and only while it isn't at its default.

use std::collections::BTreeSet;
use std::hash::Hasher;

use fnv::FnvHasher;
use glam::IVec2;

use crate::rules::ability::{MemoryEntry, NO_ABILITY, hash_name};
use crate::rules::{Area, Entity, GameState, Level, Mail, Power, Shape, Thing, TuningSpec, Value};

/// The index of the player's `memo` in which the count of used dashes is hashed.
const DASH_COUNT_MEMO: usize = 1;

/// The keys of a kind's table that make no difference to play.
const KEYS_OF_A_LOOK: [&str; 3] = ["color", "description", "shape"];

/// A hash that is built up from numbers and text.
#[derive(Default)]
struct Fingerprint(FnvHasher);

impl Fingerprint {
    /// Adds an integer or a flag, always as eight bytes.
    fn number(&mut self, number: impl Into<i64>) -> &mut Self {
        self.0.write(&number.into().to_le_bytes());
        self
    }

    /// Adds 64 raw bits, such as another hash.
    fn bits(&mut self, bits: u64) -> &mut Self {
        self.number(bits as i64)
    }

    /// Adds the x and then the y of `point`.
    fn point(&mut self, point: IVec2) -> &mut Self {
        self.number(point.x).number(point.y)
    }

    /// Adds the length of `text`, and then its bytes.
    fn text(&mut self, text: &str) -> &mut Self {
        self.bits(text.len() as u64);
        self.0.write(text.as_bytes());
        self
    }

    /// Adds a parameter's value, preceded by a number for its type so that values of different types hash differently.
    fn value(&mut self, value: &Value) -> &mut Self {
        match value {
            Value::Flag(flag) => self.number(0).number(*flag),
            // Adding 0 turns -0 into 0.
            Value::Number(number) => self.number(1).bits((number + 0.0).to_bits()),
            Value::Text(text) => self.number(2).text(text),
            Value::List(items) => {
                self.number(3).bits(items.len() as u64);
                for item in items {
                    self.value(item);
                }
                self
            }
        }
    }

    /// Adds `name` and `numbers`, unless all the numbers are 0. A field that is hashed this way leaves the stored hashes of
    /// runs and levels that don't use it unchanged.
    fn unless_zero<const N: usize>(&mut self, name: &str, numbers: [i32; N]) -> &mut Self {
        if numbers != [0; N] {
            self.text(name);
            for number in numbers {
                self.number(number);
            }
        }
        self
    }

    /// Adds to the hash the moves that pick-ups give in `power`, such as air jumps. An empty power adds nothing.
    fn power(&mut self, power: Power) -> &mut Self {
        let Power { air_jumps, dashes, wall_jump, jump_height, abilities } = power;
        // Only the number of abilities is hashed, since an ability's bit moves when others are added to the program.
        let counts = [air_jumps, dashes, wall_jump.into(), abilities.count_ones()];
        self.unless_zero("power", counts.map(u32::cast_signed)).unless_zero("jump_height", [jump_height])
    }

    /// Adds the sum of some separate `hashes`, so that their order makes no difference.
    fn unordered(&mut self, hashes: impl Iterator<Item = u64>) -> &mut Self {
        self.bits(hashes.fold(0, u64::wrapping_add))
    }

    /// Returns the hash of everything that has been added.
    fn finish(&self) -> u64 {
        self.0.finish()
    }
}

/// Hashes every field of `entity` but its id, which depends on the order in which the level lists its things.
fn hash_entity(entity: &Entity) -> u64 {
    let mut hash = Fingerprint::default();
    hash.point(entity.position).point(entity.size).point(entity.velocity).point(entity.moved).bits(entity.mode.0);
    hash.number(entity.facing).number(entity.grounded).number(entity.solidity as u8).number(entity.since.0);
    for stamp in entity.stamps {
        hash.number(stamp.0);
    }
    for memo in entity.memo {
        hash.number(memo);
    }
    hash.finish()
}

/// Hashes `mail`, a message that the entity `receiver` has yet to read. The receiver is identified by its position,
/// since ids depend on the order in which the level lists its things.
fn hash_mail(receiver: &Entity, mail: &Mail) -> u64 {
    let Mail { hurt, win, bounce, steer, respawn, push, carry, warp, refill, grant, numbers } = *mail;
    let mut hash = Fingerprint::default();
    hash.point(receiver.position).number(hurt).number(win).point(respawn.unwrap_or(IVec2::MIN));
    hash.point(bounce.map_or(IVec2::MIN, |bounce| IVec2::new(bounce.speed, bounce.from)));
    hash.number(steer.map_or(-1, |buttons| i32::from(buttons.bits())));
    hash.unless_zero("push", push.into());
    hash.unless_zero("carry", carry.into());
    hash.unless_zero("refill", [refill.into()]);
    hash.unless_zero("warp", warp.map_or([0; 3], |feet| [1, feet.x, feet.y]));
    hash.power(grant.unwrap_or_default());
    for (key, sum) in numbers.entries() {
        hash.unless_zero("number", [key as i32, sum]);
    }
    hash.finish()
}

/// Hashes the kind and the parameters of `thing`, as if it were placed in `area`.
fn hash_thing(thing: &Thing, area: Area) -> u64 {
    let mut hash = Fingerprint::default();
    hash.text(&thing.kind).point(area.min).point(area.max);
    for (name, parameter) in thing.parameters.iter() {
        hash.text(name).value(&parameter.value);
    }
    hash.finish()
}

/// Hashes the outline, the tile and the material of a terrain `shape`. `material_hashes` holds the hash of each of the
/// level's materials.
fn hash_shape(shape: &Shape, material_hashes: &[u64]) -> u64 {
    let Shape { bounds, top, bottom, tile, material } = *shape;
    let mut hash = Fingerprint::default();
    for point in [bounds.min, bounds.max, top.from, top.along, bottom.from, bottom.along] {
        hash.point(point);
    }
    // Materials are numbered from 1, and 0 means none.
    let material_hash = if material == 0 { 0 } else { material_hashes[usize::from(material) - 1] };
    hash.number(tile.glyph() as u8).bits(material_hash).finish()
}

/// How one of the player's numbers goes into a checksum.
#[derive(PartialEq)]
enum StoredAs {
    /// Its name, its owner and its value are hashed after the entities.
    NamedNumber,
    /// It is hashed as if it were in the player's `memo`, at [`DASH_COUNT_MEMO`].
    DashCountMemo,
    /// It isn't hashed. A difference in it shows up in the ticks that follow.
    Nothing,
}

/// Returns how `entry`, one of the variables that the player's abilities keep, goes into the checksum of a state.
///
/// Most are hashed by name. But checksums in saved replays must keep matching, and their format has special cases. The
/// rules' own flags and the built-in dash's early press ("asked") are left out. Its count of dashes used is hashed as a
/// field of the player's entity.
fn stored_form(entry: &MemoryEntry, level: &Level) -> StoredAs {
    if entry.owner == NO_ABILITY {
        return StoredAs::Nothing;
    }
    let is_of_built_in_dash = entry.owner == const { hash_name("dash") }
        && level.kinds().abilities().iter().any(|ability| ability.name() == "dash" && ability.is_built_in());
    match entry.number.name {
        "dashes" if is_of_built_in_dash => StoredAs::DashCountMemo,
        "asked" if is_of_built_in_dash => StoredAs::Nothing,
        _ => StoredAs::NamedNumber,
    }
}

impl GameState {
    /// Returns a hash of this state that is the same on every machine, and for any order of the level's things.
    ///
    /// An entity counts only once it has changed. So moving a coin that a run never touches leaves the run's checksums as
    /// they were.
    pub fn checksum(&self) -> u64 {
        let level = self.level();
        let numbers_stored_as =
            |form: StoredAs| self.memory.entries().iter().filter(move |entry| stored_form(entry, level) == form);

        // The stored format has the count of dashes used inside the player's entity.
        let mut guy = *self.guy();
        for dash_count in numbers_stored_as(StoredAs::DashCountMemo) {
            guy.memo[DASH_COUNT_MEMO] = dash_count.value;
        }
        let active = self.active().iter().filter(|entity| entity.id != guy.id).chain([&guy]);
        let changed_active = active.filter(|entity| **entity != level.part(entity.id).entity);
        let changed = changed_active.chain(self.changed_sleepers()).chain(self.changed_dormant());

        let mut hash = self.fingerprint_of_buttons_and_mail();
        hash.number(self.tick).number(self.deaths).point(self.respawn);
        hash.unordered(changed.map(hash_entity));
        for entry in numbers_stored_as(StoredAs::NamedNumber) {
            hash.unless_zero(entry.number.name, [entry.owner as i32, entry.value]);
        }
        hash.power(self.moveset().power).unless_zero("warped", [self.has_warped.into()]).finish()
    }

    /// Returns a hash of the buttons that are held and of the mail that is waiting to be read, in any order.
    pub(super) fn hash_buttons_and_mail(&self) -> u64 {
        self.fingerprint_of_buttons_and_mail().finish()
    }

    /// Starts a hash with the buttons that are held, and the mail that is waiting to be read, in any order.
    fn fingerprint_of_buttons_and_mail(&self) -> Fingerprint {
        let mut hash = Fingerprint::default();
        hash.number(self.buttons.bits());
        hash.unordered(self.mail.iter().map(|(receiver, mail)| hash_mail(self.entity(*receiver), mail)));
        hash
    }
}

/// Returns the settings that every digest and every replay holds, even at their defaults, as names and TOML values.
fn always_stored_settings(tuning: &TuningSpec) -> [(&'static str, String); 9] {
    let [width, height] = tuning.body;
    [
        ("run_speed", tuning.run_speed.to_string()),
        ("jump_height", tuning.jump_height.to_string()),
        ("jump_time", tuning.jump_time.to_string()),
        ("max_fall", tuning.max_fall.to_string()),
        ("body", format!("[{width},{height}]")),
        ("coyote", tuning.coyote.to_string()),
        ("jump_buffer", tuning.jump_buffer.to_string()),
        ("wall_jump", tuning.wall_jump.to_string()),
        ("dash", tuning.dash.to_string()),
    ]
}

impl Level {
    /// Returns the tuning as a digest and a replay store it: a list of names and TOML values.
    ///
    /// Nine basic settings always come first. Any other is listed only if it isn't at its default, so that adding a setting
    /// to boxhop changes no digest.
    pub fn settings(&self) -> Vec<(String, String)> {
        let mut settings = Vec::new();
        for (name, value) in always_stored_settings(&self.spec().tuning) {
            settings.push((name.to_owned(), value));
        }
        for (name, setting) in self.changed_settings() {
            if settings.iter().all(|(listed, _)| listed != name) {
                settings.push((name.clone(), setting.value.to_string()));
            }
        }
        settings
    }

    /// Returns a hash of everything in this level that affects play: its terrain, start, tuning and things. Its name, its
    /// look and the layout of its file make no difference.
    pub fn digest(&self) -> u64 {
        let spec = self.spec();
        let terrain = &spec.terrain;
        let mut hash = Fingerprint::default();
        hash.point(terrain.size()).number(terrain.floor).point(self.part(self.guy).entity.position);
        for tile in terrain.rows().flatten() {
            hash.0.write_u8(tile.glyph() as u8);
        }
        for (name, value) in self.settings() {
            hash.text(&name).text(&value);
        }
        hash.unordered(spec.things.iter().map(|thing| hash_thing(thing, thing.area)));

        // The rest add nothing for a level that has none of them.
        for &[column, row] in &terrain.hatches {
            hash.unless_zero("hatch", [1, column, row]);
        }
        let material_hashes: Vec<u64> = spec.materials.iter().map(|thing| hash_thing(thing, Area::default())).collect();
        for (cell, material) in terrain.materials() {
            hash.point(cell).bits(material_hashes[usize::from(material) - 1]);
        }
        if !terrain.shapes().is_empty() {
            hash.text("shapes").unordered(terrain.shapes().iter().map(|shape| hash_shape(shape, &material_hashes)));
        }
        for room in terrain.rooms() {
            hash.text("room").point(room.area.min).point(room.area.max);
        }
        let kinds_in_use: BTreeSet<&str> = self.parts().iter().map(|part| part.kind).collect();
        for table in kinds_in_use.into_iter().filter_map(|name| self.kinds().get(name)?.table()) {
            hash.text("kind").text(&table.kind);
            for (key, parameter) in table.parameters.iter().filter(|(key, _)| !KEYS_OF_A_LOOK.contains(&key.as_str())) {
                hash.text(key).value(&parameter.value);
            }
        }
        hash.finish()
    }
}
