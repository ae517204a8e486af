//! Has each kind and each ability make its closures for one level.

use crate::rules::kind::Instance;
use crate::rules::{
    AbilityInstance, Entity, Horizon, Id, Kind, Kinds, LevelSpec, Material, Moves, Part, Phase, Placement, Problem,
    Thing, unknown_name,
};

/// As many as a power can name.
const MOST_ABILITIES: usize = 64;

pub struct Instances {
    /// In order of phase, each knowing its id and its owner's.
    pub parts: Vec<Part>,
    pub abilities: Vec<AbilityInstance>,
    pub materials: Vec<Material>,
}

impl Instances {
    /// `level` is the guy's own placement, which reads the settings.
    pub fn new(spec: &LevelSpec, level: &Placement, kinds: &Kinds) -> Result<Self, Problem> {
        let mut cast = Self { parts: Vec::new(), abilities: Vec::new(), materials: Vec::new() };
        let guy = Thing { glyph: Some('@'), ..Thing::new(Kind::GUY, level.guy.body()) };
        for (index, thing) in [&guy].into_iter().chain(&spec.things).chain(&spec.materials).enumerate() {
            let is_terrain = index > spec.things.len();
            let fits = |kind: &&Kind| (index == 0) == (kind.name() == Kind::GUY) && is_terrain == kind.tile().is_some();
            let known = || kinds.placeable().filter(fits).map(Kind::name);
            let kind = kinds.get(&thing.kind).filter(fits);
            let kind = kind.ok_or_else(|| unknown_name("kind", &thing.kind, known()).at(thing.place.clone()))?;
            let glyph = thing.glyph.or(kind.name().chars().next()).unwrap_or('*');
            match kind.instantiate(thing, level)? {
                Instance::Part(mut part) => {
                    (part.appearance.glyph, part.appearance.sprites) = (glyph, spec.look.art.sprites_of(thing));
                    part.phase = if index == 0 { Phase::Guy } else { part.phase };
                    let first = cast.parts.len();
                    cast.add(*part, kind.name(), first)?;
                    cast.parts[first..].iter_mut().for_each(|part| part.thing_index = index.checked_sub(1));
                }
                Instance::Material(mut material) => {
                    let (name, number) = (kind.name(), cast.materials.len() as u8 + 1);
                    let moves = material.moves.take().unwrap_or_else(|| Moves::new().posts_no_mail());
                    cast.learn(AbilityInstance { name, moves, required_power_bit: 0, material: number })?;
                    cast.materials.push(Material { glyph, ..*material });
                }
            }
        }
        if kinds.abilities().len() > MOST_ABILITIES {
            return Err(Problem::new("too many abilities; the limit is 64"));
        }
        for (index, ability) in kinds.abilities().iter().enumerate() {
            // One that is named after a setting of the tuning's own goes by that, which powers change.
            let is_withheld =
                !crate::rules::Tuning::SETTINGS.contains(&ability.name) && !level.flag(ability.name, true)?;
            let moves = (ability.instantiate)(level)?;
            cast.learn(AbilityInstance {
                name: ability.name,
                moves,
                required_power_bit: u64::from(is_withheld) << index,
                material: 0,
            })?;
        }
        cast.finish();
        Ok(cast)
    }

    /// Adds `part` and all that it reserves. `owner` is an index in the parts as they are now.
    fn add(&mut self, part: Part, kind: &'static str, owner: usize) -> Result<(), Problem> {
        let mut family = vec![(owner, part)];
        while let Some((owner, mut part)) = family.pop() {
            let index = self.parts.len();
            family.extend(part.reserved_parts.drain(..).map(|extra| (index, extra)));
            let id = u16::try_from(index).map_err(|_| Problem::new("too many entities; the limit is 10,000"))?;
            (part.kind, part.entity.id, part.owner) = (kind, Id(id), Id(owner as u16));
            self.parts.push(part);
        }
        Ok(())
    }

    fn learn(&mut self, mut learnt: AbilityInstance) -> Result<(), Problem> {
        for (mode, _) in &learnt.moves.modes {
            let claims = |other: &&AbilityInstance| {
                other.name != learnt.name && other.moves.modes.iter().any(|it| it.0 == *mode)
            };
            if let Some(AbilityInstance { name, .. }) = self.abilities.iter().find(claims) {
                return Err(Problem::new(format!("{name} and {} both claim the mode `{mode}`", learnt.name)));
            }
        }
        learnt.moves.reserved_parts.drain(..).try_for_each(|extra| self.add(extra, learnt.name, 0))?;
        self.abilities.push(learnt);
        Ok(())
    }

    fn finish(&mut self) {
        let guy = &mut self.parts[0].declared;
        guy.meets_only_the_guy &= self.abilities.iter().all(|it| !it.moves.posts_mail);
        let horizons: Vec<_> = self.abilities.iter().flat_map(|it| it.moves.horizons.clone()).collect();
        let own = std::mem::replace(&mut guy.mode_horizon, Box::new(|_| Horizon::Forever));
        let of_mode = move |it: &Entity| {
            horizons.iter().find(|(mode, _)| *mode == it.mode).map_or_else(|| own(it), |found| found.1)
        };
        guy.mode_horizon = Box::new(of_mode);
        if let Horizon::Until(ticks) = &mut guy.stamp_horizon {
            *ticks = self.abilities.iter().map(|it| it.moves.stamp_horizon).fold(*ticks, u32::max);
        }
        if self.parts.iter().any(|part| part.declared.needs_coins > 0) {
            self.parts.iter_mut().filter(|part| part.is_coin).for_each(|coin| coin.declared.is_bystander = false);
        }

        self.parts.sort_by_key(|part| part.phase);
        let mut sorted_ids = vec![Id::default(); self.parts.len()];
        for (index, part) in self.parts.iter().enumerate() {
            sorted_ids[part.entity.id.index()] = Id(index as u16);
        }
        for part in &mut self.parts {
            (part.entity.id, part.owner) = (sorted_ids[part.entity.id.index()], sorted_ids[part.owner.index()]);
        }
    }
}
