//! Kinds such as a user writes. Some declare nothing, and the rest only what is true.

use boxhop::glam::ivec2;
use boxhop::rules::{
    Ability, Aid, Area, Guy, Id, Kind, Kinds, Mail, Mode, Moves, Part, Placement, Reach, Solidity, TILE, When,
};
use boxhop::{Buttons, Entity, Scene};

use crate::{glide, hit_points, shooting};

fn part(body: Area, update: impl Fn(Entity, &mut Scene) -> Entity + Send + Sync + 'static) -> Part {
    Part::new(Entity::new(body), update, |_, _| {})
}

/// Throws up a guy who stands on it, or is in it.
fn bouncer(place: &Placement) -> Part {
    let speed = place.tuning.launch_speed(9 * TILE);
    part(place.area(), move |it, scene| {
        if scene.age(it.since) > 1 && scene.guy_touches(it.body().moved(ivec2(0, -1))) {
            scene.post_to_guy(Mail::bounce(speed, it.position.y));
        }
        it
    })
}

fn shootable(place: &Placement) -> Part {
    let update = |it: Entity, scene: &mut Scene| if scene.mail.hurt { it.keep(Mode::TAKEN, scene.now()) } else { it };
    part(place.area(), update).asleep().aid(Aid::Nothing).outlasts_death(|_| true)
}

/// At his touch it hits every target and gem.
fn gun(gun: Entity, scene: &mut Scene) -> Entity {
    if scene.guy_touches(gun.body()) {
        let hit: Vec<_> = scene.of_kind("target").chain(scene.of_kind("gem")).map(|it| it.id).collect();
        hit.into_iter().for_each(|id| scene.post(id, Mail::HURT));
    }
    gun
}

/// He wakes from a death five tiles to its right.
fn bed(bed: Entity, scene: &mut Scene) -> Entity {
    scene.post_to_guy(Mail::respawn(bed.body().feet() + ivec2(5 * TILE, 0)));
    bed
}

/// A thin door that is off the grid, as those in maps are.
fn recessed_door() -> Kind {
    Kind::new("recessed door", &["from", "width"], |place| {
        let (from, width) = (place.length("from", 0.0, 0.0..=1.0)?, place.length("width", 1.0, 0.0..=1.0)?);
        let body = Area::new(place.area().min + ivec2(from, 0), ivec2(width, TILE));
        let update = |door: Entity, scene: &mut Scene| match scene.tagged("").any(|key| key.mode == Mode::TAKEN) {
            true => Entity { solidity: Solidity::None, ..door },
            false => door,
        };
        Ok(part(body, update).solid(Solidity::Solid, body).aid(Aid::Footing).opened_by(""))
    })
}

/// Carries him while he is in it, and throws him as well in every other half second.
fn gust() -> Kind {
    Kind::new("gust", &["speed"], |place| {
        let (speed, body) = (place.offset("speed", [0.0; 2])?, place.area().grown(ivec2(TILE, TILE)));
        let update = move |it: Entity, scene: &mut Scene| {
            let push = if scene.age(it.since) % 60 < 30 { speed } else { ivec2(0, 0) };
            scene.post_to_guy(Mail { push, ..Mail::carry(speed) });
            it
        };
        Ok(part(body, update).asleep().aid(Aid::Push(speed)))
    })
}

/// Button A hits everything within two tiles, through walls too.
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

type Make = fn(&Placement) -> Part;

pub fn kinds() -> Kinds {
    let simple: [(&str, Make); 7] = [
        ("trampoline", |place| bouncer(place).solid(Solidity::Solid, place.area())),
        ("bumper", |place| bouncer(place).solid(Solidity::Solid, place.area()).aid(Aid::Lift(9 * TILE))),
        ("updraught", |place| bouncer(place).asleep().bystander()),
        ("target", |place| shootable(place).tag("")),
        ("gem", |place| shootable(place).coin()),
        ("gun", |place| part(place.area(), gun).aid(Aid::Nothing)),
        ("bed", |place| part(place.area(), bed).asleep().bystander()),
    ];
    let kinds = simple.into_iter().map(|(name, make)| Kind::new(name, &[], move |place| Ok(make(place))));
    let kinds =
        kinds.chain([recessed_door(), gust(), hit_points::heart()]).fold(boxhop::kinds::built_in(), Kinds::with);
    [glide::glide(), hit_points::hit_points(), shooting::shooting(), sword()]
        .into_iter()
        .fold(kinds, Kinds::with_ability)
}
