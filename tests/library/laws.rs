//! The built-in kinds keep the laws, and `check_laws` catches a kind that breaks each.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};

use boxhop::check::{Law, check_laws};
use boxhop::format::{Files, LevelName, built_in_levels};
use boxhop::glam::IVec2;
use boxhop::rules::{Aid, Horizon, Kind, Mail, Mode, Part, Placement, Range, Solidity, TILE};
use boxhop::{Entity, Scene, kinds, start_with};

const EVERY_KIND: &str = r#"+++
[tuning]
wall_jump = true
dash = true
[legend]
P = { kind = "platform", to = [7, -2], period = 2, wait = 0.2 }
Q = { kind = "platform", path = [[0, -4], [-3, -4]], period = 3, oneway = true }
S = "spring"
c = { kind = "crumble", back = 0.5 }
k = "key"
D = { kind = "door", size = [1, 2] }
T = { kind = "sentry", aim = 0.3 }
W = { kind = "swarm", speed = 2, range = 3 }
f = { kind = "flock", to = [4, 0] }
g = "flock"
i = "sign"
d = { kind = "director", script = ["wait here", "steer right jump", "wait 0.5", "release"] }
p = { kind = "power", air_jumps = 1, jump_height = 4 }
r = { kind = "refill", back = 0.5 }
_ = { kind = "switch", held = true, tag = "b" }
B = { kind = "door", tag = "b" }
"$" = { kind = "door", coins = 1 }
X = "crate"
O = { kind = "portal", to = [5, -2] }
w = { kind = "saw", to = [2, 0], period = 1 }
Y = { kind = "spring", direction = "right" }
L = { kind = "platform", to = [3, 0], tag = "b", period = 1 }
I = "ice"
">" = "conveyor"
"~" = "water"
t = { kind = "director", script = ["say Hello", "wait 1", "wait for jump"] }
+++
.................T..................W...
..............................e.........
....g.....===.......f........ccc....H...
..e...........o.........D...........H.G.
.....P........e...k.............Q...H###
@.t.i..S..C...e.d..o...^...e........H###
###################.####################
.......r.......w.......L................
Y..p..X.._..B..O..$......X...~~~~.......
######III###########>>>>>>###~~~~#######
########################################
"#;

#[test]
fn every_built_in_kind_keeps_the_laws() {
    let kinds = kinds::built_in();
    let start = start_with(&kinds, EVERY_KIND).unwrap();
    let spec = start.level().spec();
    for kind in kinds.placeable() {
        assert!(
            spec.things.iter().chain(&spec.materials).any(|thing| thing.kind == kind.name()),
            "the level lacks a {}",
            kind.name()
        );
    }
    check_laws(start.level(), &kinds).unwrap_or_else(|breach| panic!("{breach}"));
}

#[test]
fn every_built_in_level_keeps_the_laws() {
    let kinds = kinds::built_in();
    for (name, _) in built_in_levels() {
        let level = LevelName::built_in(name).load(&kinds, &mut Files::default()).unwrap();
        check_laws(&level, &kinds).unwrap_or_else(|breach| panic!("{name}: {breach}"));
    }
}

fn part(place: &Placement, update: impl Fn(Entity, &mut Scene) -> Entity + Send + Sync + 'static) -> Part {
    Part::new(Entity::new(place.area()), update, |_, _| {})
}

#[track_caller]
fn assert_breaks(law: Law, make: fn(&Placement) -> Part) {
    let kinds = kinds::built_in().with(Kind::new("rogue", &[], move |place| Ok(make(place))));
    let level = format!("+++\n[legend]\nR = \"rogue\"\n+++\n{}.R..@..R....\n############", ".\n".repeat(12));
    let breach = check_laws(start_with(&kinds, &level).unwrap().level(), &kinds).unwrap_err();
    assert_eq!((breach.law, breach.kind), (law, Some("rogue")), "{breach}");
    assert!(breach.to_string().contains(&format!("{law:?} at tick {}", breach.tape.ticks())));
}

#[test]
fn catches_a_hidden_counter() {
    assert_breaks(Law::Repeatable, |place| {
        let calls = AtomicI32::new(0);
        part(place, move |it, _| Entity { memo: [calls.fetch_add(1, Relaxed), 0, 0], ..it })
    });
}

#[test]
fn catches_a_hidden_latch() {
    assert_breaks(Law::Rewindable, |place| {
        let latch = AtomicBool::new(false);
        part(place, move |it, scene| {
            latch.fetch_or(scene.age(it.since) > 50, Relaxed);
            Entity { grounded: latch.load(Relaxed), ..it }
        })
    });
}

#[test]
fn catches_a_kind_that_looks_only_at_the_first_of_its_fellows() {
    assert_breaks(Law::Orderless, |place| {
        let update = |it: Entity, scene: &mut Scene| Entity {
            velocity: scene.tagged("rogues").next().map_or(IVec2::ZERO, |first| first.position),
            ..it
        };
        part(place, update).tag("rogues")
    });
}

#[test]
fn catches_a_horizon_that_is_too_short() {
    assert_breaks(Law::Horizons, |place| {
        let update = |it: Entity, scene: &mut Scene| Entity { grounded: scene.age(it.since) > 100, ..it };
        part(place, update).mode_horizon(|_| Horizon::Until(90))
    });
}

#[test]
fn catches_a_bystander_that_takes_part() {
    assert_breaks(Law::Horizons, |place| {
        let mine = |it: Entity, scene: &mut Scene| {
            if it.mode == Mode::TAKEN && scene.age(it.since) == 40 {
                scene.post_to_guy(Mail::HURT);
            }
            if scene.guy_touches(it.body()) { it.keep(Mode::TAKEN, scene.now()) } else { it }
        };
        part(place, mine).bystander()
    });
}

#[test]
fn catches_a_kind_that_leaves_its_range() {
    fn rise(it: Entity, _: &mut Scene) -> Entity {
        Entity { position: it.position - IVec2::Y * 64, ..it }
    }
    assert_breaks(Law::Range, |place| part(place, rise).solid(Solidity::Solid, place.area().grown(IVec2::splat(TILE))));
    assert_breaks(Law::Range, |place| part(place, rise).range(Range::Walks));
}

#[test]
fn catches_more_help_than_was_declared() {
    fn poster(place: &Placement, mail: Mail) -> Part {
        let update = move |it: Entity, scene: &mut Scene| {
            if scene.guy_touches(it.body()) {
                scene.post_to_guy(mail);
            }
            it
        };
        part(place, update).asleep()
    }
    assert_breaks(Law::Aid, |place| {
        poster(place, Mail::bounce(place.tuning.launch_speed(9 * TILE), place.area().min.y)).aid(Aid::Lift(2 * TILE))
    });
    assert_breaks(Law::Aid, |place| poster(place, Mail::WIN).aid(Aid::Nothing));
    assert_breaks(Law::Aid, |place| poster(place, Mail::respawn(place.area().feet())).aid(Aid::Nothing));
    assert_breaks(Law::Aid, |place| poster(place, Mail::respawn(place.area().min)).aid(Aid::Checkpoint));
    assert_breaks(Law::Aid, |place| poster(place, Mail::HURT).harmless());
    assert_breaks(Law::Aid, |place| {
        let curse = |it: Entity, scene: &mut Scene| {
            scene.post_to_guy(Mail::HURT);
            it
        };
        part(place, curse).hurts_by_touch()
    });
    assert_breaks(Law::Aid, |place| {
        let gossip = |it: Entity, scene: &mut Scene| {
            scene.post(it.id, Mail::HURT);
            it
        };
        part(place, gossip).meets_only_the_guy()
    });
    assert_breaks(Law::Aid, |place| {
        let speed = place.tuning.launch_speed(2 * TILE);
        let from_afar = move |it: Entity, scene: &mut Scene| {
            scene.post_to_guy(Mail::bounce(speed, scene.guy().body().max.y));
            it
        };
        part(place, from_afar).range(Range::Within(place.area())).aid(Aid::Lift(2 * TILE))
    });
    assert_breaks(Law::Aid, |place| {
        let open = |it: Entity, _: &mut Scene| Entity { solidity: Solidity::None, ..it };
        part(place, open).solid(Solidity::Solid, place.area()).aid(Aid::Footing).opened_by("nothing")
    });
    assert_breaks(Law::Aid, |place| {
        let give_way = |it: Entity, _: &mut Scene| Entity { solidity: Solidity::None, ..it };
        part(place, give_way).solid(Solidity::Solid, place.area()).aid(Aid::Footing).waits_for_feet()
    });
}

#[test]
fn a_gate_that_shuts_when_its_plate_is_left_keeps_the_laws() {
    let plate = Kind::new("plate", &[], |place| {
        let update = |it: Entity, scene: &mut Scene| {
            it.keep(if scene.guy_touches(it.body()) { Mode::TAKEN } else { Mode::IDLE }, scene.now())
        };
        Ok(part(place, update).range(Range::Within(place.area())).aid(Aid::Nothing).tag("plate"))
    });
    let gate = Kind::new("gate", &["linger"], |place| {
        let linger = place.time("linger", 0.0, 0.0..=9.0)?;
        let update = move |mut it: Entity, scene: &mut Scene| {
            if scene.tagged("plate").any(|plate| plate.mode == Mode::TAKEN) {
                it.stamps[0] = scene.now();
            }
            Entity { solidity: if scene.age(it.stamps[0]) <= linger { Solidity::None } else { Solidity::Solid }, ..it }
        };
        Ok(part(place, update).solid(Solidity::Solid, place.area()).aid(Aid::Footing).opened_by("plate"))
    });
    let kinds = kinds::built_in().with(plate).with(gate);
    for (linger, grid) in [(0, "@._|..G\n#######"), (1, "@._..|..G\n#########"), (0, "...|..\n@._|.G\n####.#")] {
        let text = format!("+++\n[legend]\n_ = 'plate'\n'|' = {{ kind = 'gate', linger = {linger} }}\n+++\n{grid}");
        check_laws(start_with(&kinds, &text).unwrap().level(), &kinds).unwrap_or_else(|breach| panic!("{breach}"));
    }
}

#[test]
fn a_walker_keeps_to_its_beat_at_a_ledge_far_from_any_slope() {
    let start = boxhop::start("...e..............\n..###.......@..../\n##################").unwrap();
    check_laws(start.level(), &kinds::built_in()).unwrap();
}
