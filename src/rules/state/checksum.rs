//! Fingerprints of states and levels. They are stored in replays and saves, so they use 64-bit FNV-1a over
//! little-endian numbers.
//!
//! What is hashed here keeps its place for good. Anything that is added later is hashed after it, with its name, and
//! only while it isn't at its default. So an old run or level keeps its fingerprints; `tests/stored.rs` holds that.

use std::hash::{Hash, Hasher};

use fnv::FnvHasher;
use glam::IVec2;
use rustc_hash::FxHasher;

use crate::rules::ability::number::Print;
use crate::rules::{Area, Entity, GameState, Horizon, Id, Level, Mail, Power, Room, Shape, Stamp, Thing, Tile, Value};

#[derive(Default)]
struct Fingerprint(FnvHasher);

impl Fingerprint {
    fn number(&mut self, number: impl Into<i64>) -> &mut Self {
        self.0.write(&number.into().to_le_bytes());
        self
    }

    fn bits(&mut self, bits: u64) -> &mut Self {
        self.number(bits as i64)
    }

    fn point(&mut self, point: IVec2) -> &mut Self {
        self.number(point.x).number(point.y)
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.bits(text.len() as u64).0.write(text.as_bytes());
        self
    }

    fn value(&mut self, value: &Value) -> &mut Self {
        match value {
            Value::Flag(flag) => self.number(0).number(*flag),
            Value::Number(number) => self.number(1).bits((number + 0.0).to_bits()),
            Value::Text(text) => self.number(2).text(text),
            Value::List(items) => items.iter().fold(self.number(3).bits(items.len() as u64), Self::value),
        }
    }

    /// Something that the first release didn't have. While all its numbers are 0, it leaves no mark.
    fn later<const N: usize>(&mut self, name: &str, numbers: [i32; N]) -> &mut Self {
        if numbers == [0; N] { self } else { numbers.into_iter().fold(self.text(name), Self::number) }
    }

    fn power(&mut self, power: Power) -> &mut Self {
        let Power { air_jumps, dashes, wall_jump, jump_height, abilities } = power;
        // An ability's bit moves as others are added to the program.
        let counts = [air_jumps, dashes, wall_jump.into(), abilities.count_ones()];
        self.later("power", counts.map(u32::cast_signed)).later("jump_height", [jump_height])
    }

    /// Adds up separate fingerprints, so that their order doesn't count.
    fn set(&mut self, members: impl Iterator<Item = u64>) -> &mut Self {
        self.bits(members.fold(0, u64::wrapping_add))
    }

    fn finish(&self) -> u64 {
        self.0.finish()
    }
}

/// All of an entity but its id.
fn of_entity(entity: &Entity) -> u64 {
    let stamps = [entity.since.0, entity.stamps[0].0, entity.stamps[1].0, entity.stamps[2].0];
    let mut print = Fingerprint::default();
    print.point(entity.position).point(entity.size).point(entity.velocity).point(entity.moved).bits(entity.mode.0);
    print.number(entity.facing).number(entity.grounded).number(entity.solidity as u8);
    entity.memo.into_iter().fold(stamps.into_iter().fold(&mut print, Fingerprint::number), Fingerprint::number).finish()
}

fn of_mail(receiver: &Entity, mail: &Mail) -> u64 {
    let Mail { hurt, win, bounce, steer, respawn, push, carry, warp, refill, grant, numbers } = *mail;
    let mut print = Fingerprint::default();
    print.point(receiver.position).number(hurt).number(win).point(respawn.unwrap_or(IVec2::MIN));
    print.point(bounce.map_or(IVec2::MIN, |bounce| IVec2::new(bounce.speed, bounce.from)));
    print.number(steer.map_or(-1, |buttons| i32::from(buttons.bits())));
    print.later("push", push.into()).later("carry", carry.into()).later("refill", [refill.into()]);
    print.later("warp", warp.map_or([0; 3], |feet| [1, feet.x, feet.y])).power(grant.unwrap_or_default());
    numbers.0.into_iter().fold(&mut print, |print, (key, value)| print.later("number", [key as i32, value])).finish()
}

fn of_thing(thing: &Thing) -> u64 {
    let mut print = Fingerprint::default();
    print.text(&thing.kind).point(thing.area.min).point(thing.area.max);
    thing.parameters.iter().fold(&mut print, |print, (name, given)| print.text(name).value(&given.value)).finish()
}

impl GameState {
    /// A fingerprint of this moment, the same on every machine and in any order of the entities.
    /// Entities count only once they have changed, so moving a coin that a run never touches leaves it alone.
    pub fn checksum(&self) -> u64 {
        let mut print = self.shared_print();
        print.number(self.tick).number(self.deaths).point(self.respawn);
        let mut guy = *self.guy();
        for entry in self.memory.entries() {
            if let Print::InMemo(index) = entry.number.print {
                guy.memo[usize::from(index)] = entry.value;
            }
        }
        let awake = self.active()[..self.active().len() - 1].iter().chain([&guy]);
        let changed = awake.filter(|entity| **entity != self.level.part(entity.id).entity);
        print.set(changed.chain(self.changed_sleepers()).chain(self.changed_dormant()).map(of_entity));
        for entry in self.memory.entries().iter().filter(|entry| entry.number.print == Print::ByName) {
            print.later(entry.number.name, [entry.owner as i32, entry.value]);
        }
        print.power(self.moveset().power).later("warped", [self.has_warped.into()]).finish()
    }

    /// A fingerprint of all that decides the future up to the next death: ages are reduced to their horizons, and
    /// the clock and bystanders are left out.
    pub fn future_key(&self) -> u64 {
        self.key_with(self.dormant())
    }

    /// The same, but that it leaves out what is dormant, unless that may count elsewhere.
    pub(crate) fn nearby_future_key(&self) -> u64 {
        self.key_with(self.lasting_dormant())
    }

    fn key_with<'a>(&'a self, dormant: impl Iterator<Item = &'a Entity>) -> u64 {
        // It is never stored, so it can use a quicker hash.
        let mut key = FxHasher::default();
        self.shared_print().finish().hash(&mut key);
        (self.moveset().power, self.has_warped).hash(&mut key);
        if let Some(room) = self.room_in_view() {
            room.hash(&mut key);
        }
        self.memory.entries().iter().for_each(|entry| (entry.owner, entry.number.key, entry.value).hash(&mut key));
        self.trail.iter().for_each(|leg| (leg.min, leg.max).hash(&mut key));
        let reduced = |it: &Entity| {
            let declared = &self.level.part(it.id).declared;
            let since = Stamp((declared.mode_horizon)(it).reduce(self.age(it.since)));
            Entity {
                since,
                stamps: it.stamps.map(|stamp| Stamp(declared.stamp_horizon.reduce(self.age(stamp)))),
                ..*it
            }
        };
        let counts = |it: &&Entity| !self.level.part(it.id).declared.is_bystander;
        // A sleeper that differs only by old ages is as good as one that was never woken.
        let woken = self
            .changed_sleepers()
            .filter(counts)
            .map(reduced)
            .filter(|it| *it != reduced(&self.level.part(it.id).entity));
        for it in self.active().iter().chain(dormant).filter(counts).map(reduced).chain(woken) {
            (it.id, it.position, it.size, it.velocity, it.moved, it.facing, it.grounded).hash(&mut key);
            (it.solidity as u8, it.mode, it.since.0, it.stamps.map(|age| age.0), it.memo).hash(&mut key);
        }
        key.finish()
    }

    /// A state with the same [`future_key`](Self::future_key), in which each entity that `forgets` has lost all
    /// that the key leaves out.
    pub(crate) fn with_ignored_details_erased(&self, forgets: impl Fn(Id) -> bool) -> Self {
        let mut twin = self.clone();
        for entity in self.active().iter().chain(self.changed_sleepers()).filter(|entity| forgets(entity.id)) {
            let part = self.level.part(entity.id);
            let reduced = |horizon: Horizon, stamp: Stamp| match stamp {
                Stamp::NEVER => stamp,
                _ => Stamp(self.tick - horizon.reduce(self.age(stamp))),
            };
            let since = reduced((part.declared.mode_horizon)(entity), entity.since);
            let stamps = entity.stamps.map(|stamp| reduced(part.declared.stamp_horizon, stamp));
            let entity = if part.declared.is_bystander { part.entity } else { Entity { since, stamps, ..*entity } };
            twin.entities.set(entity);
        }
        twin
    }

    fn shared_print(&self) -> Fingerprint {
        let mut print = Fingerprint::default();
        print.number(self.buttons.bits()).set(self.mail.iter().map(|(to, mail)| of_mail(self.entity(*to), mail)));
        print
    }
}

impl Level {
    /// A fingerprint of the level as it was read. Its name, its look and how its file is laid out don't count.
    pub fn digest(&self) -> u64 {
        let spec = self.spec();
        let mut print = Fingerprint::default();
        print.point(spec.terrain.size()).number(spec.terrain.floor).point(self.part(self.guy).entity.position);
        spec.terrain.rows().flatten().for_each(|tile: &Tile| print.0.write_u8(tile.glyph() as u8));
        self.settings().iter().for_each(|(name, value)| _ = print.text(name).text(value));
        print.set(spec.things.iter().map(of_thing));
        spec.terrain.hatches.iter().for_each(|&cell| _ = print.later("hatch", [1, cell[0], cell[1]]));
        let materials: Vec<u64> =
            spec.materials.iter().map(|it| of_thing(&Thing { area: Area::default(), ..it.clone() })).collect();
        for (cell, number) in spec.terrain.materials() {
            print.point(cell).bits(materials[usize::from(number) - 1]);
        }
        let of_shape = |&Shape { bounds, top, bottom, tile, material }: &Shape| {
            let (mut print, points) = (Fingerprint::default(), [top.from, top.along, bottom.from, bottom.along]);
            points.into_iter().fold(print.point(bounds.min).point(bounds.max), Fingerprint::point);
            print
                .number(tile.glyph() as u8)
                .bits(usize::from(material).checked_sub(1).map_or(0, |it| materials[it]))
                .finish()
        };
        if !spec.terrain.shapes().is_empty() {
            print.text("shapes").set(spec.terrain.shapes().iter().map(of_shape));
        }
        for Room { area, .. } in spec.terrain.rooms() {
            print.text("room").point(area.min).point(area.max);
        }
        print.finish()
    }
}
