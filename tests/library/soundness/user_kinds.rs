//! Kinds and abilities like those that a user would write. Some declare nothing, and the rest declare only what is
//! true.

use boxhop::glam::ivec2;
use boxhop::rules::{
    Ability, Aid, Area, Guy, Id, Kind, Kinds, Mail, Mode, Moves, Part, Placement, Reach, Solidity, TILE, When,
};
use boxhop::{Buttons, Entity, Scene};

use crate::{glide, hit_points, shooting};

/// Makes a part that draws nothing.
fn part(body: Area, update: impl Fn(Entity, &mut Scene) -> Entity + Send + Sync + 'static) -> Part {
    Part::new(Entity::new(body), update, |_, _| {})
}

/// Makes a part that throws the player nine tiles up when they stand on it or are inside it.
fn bouncer(place: &Placement) -> Part {
    let speed = place.tuning.launch_speed(9 * TILE);
    part(place.area(), move |entity, scene| {
        if scene.age(entity.since) > 1 && scene.guy_touches(entity.body().moved(ivec2(0, -1))) {
            scene.post_to_guy(Mail::bounce(speed, entity.position.y));
        }
        entity
    })
}

/// Makes a part that is taken for good when something hits it.
fn shootable(place: &Placement) -> Part {
    let update = |entity: Entity, scene: &mut Scene| {
        if scene.mail.hurt { entity.keep(Mode::TAKEN, scene.now()) } else { entity }
    };
    part(place.area(), update).asleep().aid(Aid::Nothing).outlasts_death(|_| true)
}

/// Updates a gun, which hits every target and gem when the player touches it.
fn gun(gun: Entity, scene: &mut Scene) -> Entity {
    if scene.guy_touches(gun.body()) {
        let hit: Vec<_> = scene.of_kind("target").chain(scene.of_kind("gem")).map(|entity| entity.id).collect();
        for id in hit {
            scene.post(id, Mail::HURT);
        }
    }
    gun
}

/// Updates a bed, which sets the player's respawn point five tiles to its right.
fn bed(bed: Entity, scene: &mut Scene) -> Entity {
    scene.post_to_guy(Mail::respawn(bed.body().feet() + ivec2(5 * TILE, 0)));
    bed
}

/// Returns the kind of a thin door that is off the grid, as doors in maps often are.
fn recessed_door() -> Kind {
    Kind::new("recessed door", &["from", "width"], |place| {
        let from = place.length("from", 0.0, 0.0..=1.0)?;
        let width = place.length("width", 1.0, 0.0..=1.0)?;
        let body = Area::new(place.area().min + ivec2(from, 0), ivec2(width, TILE));
        let update = |door: Entity, scene: &mut Scene| {
            let is_unlocked = scene.tagged("").any(|key| key.mode == Mode::TAKEN);
            if is_unlocked { Entity { solidity: Solidity::None, ..door } } else { door }
        };
        Ok(part(body, update).solid(Solidity::Solid, body).aid(Aid::Footing).opened_by(""))
    })
}

/// Returns the kind of a wind that carries the player while they are in it, and also throws them every other half
/// second.
fn gust() -> Kind {
    Kind::new("gust", &["speed"], |place| {
        let speed = place.offset("speed", [0.0; 2])?;
        let body = place.area().grown(ivec2(TILE, TILE));
        let update = move |entity: Entity, scene: &mut Scene| {
            let push = if scene.age(entity.since) % 60 < 30 { speed } else { ivec2(0, 0) };
            scene.post_to_guy(Mail { push, ..Mail::carry(speed) });
            entity
        };
        Ok(part(body, update).asleep().aid(Aid::Push(speed)))
    })
}

/// Returns an ability whose button A hits everything within two tiles, even through walls.
fn sword() -> Ability {
    Ability::new("sword", &[], |_| {
        let swing = |guy: &mut Guy| {
            if guy.pressed.has(Buttons::A) {
                let reach = guy.body().grown(ivec2(2 * TILE, 2 * TILE));
                let hit: Vec<Id> = guy.scene.overlapping(reach).map(|entity| entity.id).collect();
                for id in hit {
                    guy.scene.post(id, Mail::HURT);
                }
            }
        };
        Ok(Moves::new().on(When::Start, swing).buttons(Buttons::A).reach(|_| Reach::nothing()))
    })
}

type MakePart = fn(&Placement) -> Part;

/// Returns the built-in kinds, together with those of this file and the abilities from the examples.
pub fn kinds() -> Kinds {
    let simple: [(&str, MakePart); 7] = [
        ("trampoline", |place| bouncer(place).solid(Solidity::Solid, place.area())),
        ("bumper", |place| bouncer(place).solid(Solidity::Solid, place.area()).aid(Aid::Lift(9 * TILE))),
        ("updraught", |place| bouncer(place).asleep().bystander()),
        ("target", |place| shootable(place).tag("")),
        ("gem", |place| shootable(place).coin()),
        ("gun", |place| part(place.area(), gun).aid(Aid::Nothing)),
        ("bed", |place| part(place.area(), bed).asleep().bystander()),
    ];
    let mut kinds = boxhop::kinds::built_in();
    for (name, make) in simple {
        kinds = kinds.with(Kind::new(name, &[], move |place| Ok(make(place))));
    }
    for kind in [recessed_door(), gust(), hit_points::heart()] {
        kinds = kinds.with(kind);
    }
    for ability in [glide::glide(), hit_points::hit_points(), shooting::shooting(), sword()] {
        kinds = kinds.with_ability(ability);
    }
    kinds
}
