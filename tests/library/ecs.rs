//! The store's laws, on worlds made by random histories.

use std::collections::BTreeMap;

use boxhop::engine::ecs::{Component, Entity, World};
use boxhop::engine::{Color, Picture, Rect};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Count(i64);
#[derive(Clone, Debug, PartialEq)]
struct Name(String);
impl Component for Count {}
impl Component for Name {}

/// The obvious store, to compare with.
type Plain = BTreeMap<Entity, (Option<Count>, Option<Name>)>;

fn contents(world: &World) -> Plain {
    world.iter().map(|(entity, count, name)| (entity, (count, name))).collect()
}

/// Makes the same change to both stores. `named` holds every entity so far, the despawned too.
fn change(world: &mut World, plain: &mut Plain, named: &mut Vec<Entity>, (action, number): (u8, i64)) {
    let (count, name) = (Count(number), Name(number.to_string()));
    let target = named.get(number as usize % named.len().max(1)).copied();
    match (action, target) {
        (0, Some(entity)) => assert_eq!(world.despawn(entity), plain.remove(&entity).is_some()),
        (1, Some(entity)) => {
            assert_eq!(world.set(entity, count), plain.get_mut(&entity).map(|row| row.0 = Some(count)).is_some());
        }
        (2, Some(entity)) => assert_eq!(world.remove(entity), plain.get_mut(&entity).and_then(|row| row.1.take())),
        (3, _) => {
            world.despawn_if(|Count(count)| count % 5 == number % 5);
            plain.retain(|_, row| row.0.is_none_or(|Count(count)| count % 5 != number % 5));
        }
        (4, _) => {
            world.cmap(|Count(count)| (Count(count + 1), name.clone()));
            for row in plain.values_mut() {
                let Some(Count(count)) = row.0 else { continue };
                *row = (Some(Count(count + 1)), Some(name.clone()));
            }
        }
        _ => {
            let (entity, row) = match action % 3 {
                0 => (world.spawn(count), (Some(count), None)),
                1 => (world.spawn(name.clone()), (None, Some(name))),
                _ => (world.spawn((name.clone(), count)), (Some(count), Some(name))),
            };
            assert!(!named.contains(&entity), "a name is never given twice");
            named.push(entity);
            plain.insert(entity, row);
        }
    }
}

fn histories() -> impl Strategy<Value = Vec<(u8, i64)>> {
    prop::collection::vec((0..11_u8, 0..100_i64), 0..60)
}

fn worlds() -> impl Strategy<Value = World> {
    histories().prop_map(|history| {
        let (mut world, mut plain, mut named) = Default::default();
        history.into_iter().for_each(|action| change(&mut world, &mut plain, &mut named, action));
        world
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_world_holds_what_a_plain_map_would(history in histories()) {
        let (mut world, mut plain, mut named) = Default::default();
        for action in history {
            change(&mut world, &mut plain, &mut named, action);
            prop_assert_eq!(&contents(&world), &plain);
            prop_assert_eq!(world.len(), plain.len());
            for &entity in &named {
                prop_assert_eq!(world.get(entity), plain.get(&entity).cloned());
            }
        }
    }

    #[test]
    fn a_clone_keeps_its_past_and_has_the_same_future(mut world in worlds(), future in histories()) {
        let (mut clone, past) = (world.clone(), contents(&world));
        let live = |world: &mut World| {
            let (mut plain, mut named) = (past.clone(), past.keys().copied().collect());
            future.iter().for_each(|&action| change(world, &mut plain, &mut named, action));
            world.iter().collect::<Vec<(Entity, Option<Count>, Option<Name>)>>()
        };
        let first = live(&mut world);
        prop_assert_eq!(&contents(&clone), &past);
        prop_assert_eq!(live(&mut clone), first);
    }

    #[test]
    fn mapping_the_identity_changes_nothing(mut world in worlds()) {
        let before = contents(&world);
        world.cmap(|both: (Count, Name)| both);
        prop_assert_eq!(contents(&world), before);
    }

    #[test]
    fn two_maps_are_one_map_of_both(mut twice in worlds()) {
        let (first, second) = (|Count(count)| Count(count * 3), |Count(count)| Count(count - 7));
        let mut once = twice.clone();
        twice.cmap(first);
        twice.cmap(second);
        once.cmap(|count| second(first(count)));
        prop_assert_eq!(contents(&once), contents(&twice));
    }

    #[test]
    fn mapping_in_place_is_mapping_into_a_copy(mut in_place in worlds()) {
        let has_it = |(name, Count(count), _): (Option<Name>, _, Entity)| Count(count + i64::from(name.is_some()));
        let may_gain_it = |(Name(name), count): (_, Option<Count>)| Count(count.map_or(name.len() as i64, |it| -it.0));
        let mut copied = in_place.clone();
        in_place.cmap(has_it);
        in_place.cmap(may_gain_it);
        copied.cmap_with(|_, row| has_it(row));
        copied.cmap_with(|_, row| may_gain_it(row));
        prop_assert_eq!(contents(&in_place), contents(&copied));
    }

    #[test]
    fn every_call_of_a_system_sees_the_world_as_it_was(mut world in worlds()) {
        let total = |world: &World| world.iter().map(|Count(count)| count).sum::<i64>();
        let (before, entities) = (total(&world), world.len());
        world.cmap_with(|world, _: Entity| Count(total(world)));
        prop_assert_eq!(world.collect(|Count(count)| Some(count)), vec![before; entities]);
    }

    #[test]
    fn despawning_by_a_condition_keeps_the_order_of_the_rest(mut world in worlds()) {
        let odd = world.collect(|(entity, Count(count)): (Entity, _)| (count % 2 == 1).then_some(entity));
        world.despawn_if(|Count(count)| count % 2 == 0);
        prop_assert_eq!(world.collect(|(entity, _): (Entity, Count)| Some(entity)), odd);
    }

    #[test]
    fn drawing_and_columns_go_in_the_order_of_collecting(mut world in worlds()) {
        let draw = |picture: &mut Picture, count| picture.fill(Rect::new(count as f32, 0.0, 1.0, 1.0), Color::WHITE);
        let counts = world.collect(|(Count(count), Name(_))| Some(count));
        let mut expected = Picture::default();
        counts.iter().for_each(|&count| draw(&mut expected, count));
        let drawn = world.fold_draw(Picture::default(), |picture, (Count(count), Name(_))| draw(picture, count));
        prop_assert_eq!(drawn, expected);
        let columns = world.columns_mut::<Count, Name>().flat_map(|(counts, _)| counts.iter().map(|count| count.0));
        prop_assert_eq!(columns.collect::<Vec<_>>(), counts);
    }
}

#[test]
fn a_name_from_a_rewound_future_names_nothing() {
    let mut world = World::default();
    let [first, _] = [1, 2].map(|count| world.spawn(Count(count)));
    world.despawn(first);
    let unborn = world.clone().spawn(Count(3));
    assert_eq!(world.get::<Count>(unborn), None);
    assert!(!world.despawn(unborn));
}

#[test]
fn of_two_values_of_one_type_the_later_stays() {
    let mut world = World::default();
    let entity = world.spawn((Count(1), Count(2)));
    assert_eq!(world.get(entity), Some(Count(2)));
    world.cmap(|Count(count)| (Count(0), Count(count + 1)));
    assert_eq!(std::thread::spawn(move || world.get(entity)).join().unwrap(), Some(Count(3)));
}
