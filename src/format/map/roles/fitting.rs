//! Tries a piece's properties out on its kind, and leaves out those that it won't take.

use std::sync::Arc;

use glam::IVec2;

use super::parameters::{self, Objects};
use crate::format::map::limits::Quota;
use crate::format::map::model::{EditorMap, Piece};
use crate::rules::{Area, Kind, Kinds, Parameters, Problem, TICKS_PER_SECOND, Terrain, Thing, Tuning, TuningSpec};

pub struct Fitter<'a> {
    pub kinds: &'a Kinds,
    pub objects: Objects<'a>,
    terrain: &'a Terrain,
    tuning: Tuning,
    quota: Quota,
}

pub struct Fit {
    pub parameters: Parameters,
    /// The name of each property that was left out, and why.
    pub left_out: Vec<(String, Problem)>,
}

impl<'a> Fitter<'a> {
    pub fn new(map: &'a EditorMap, kinds: &'a Kinds) -> Self {
        let objects = map.layers.iter().flat_map(|layer| &layer.pieces).filter_map(|piece| piece.object.as_ref());
        Self {
            kinds,
            objects: objects.filter(|it| !it.id.is_empty()).map(|it| (it.id.as_str(), it)).collect(),
            terrain: &map.terrain,
            tuning: Tuning::new(&TuningSpec::default(), TICKS_PER_SECOND).expect("the default tuning is in range"),
            quota: Quota::memory(),
        }
    }

    /// The piece's parameters under the legend's. While the kind refuses them, one that it `may_drop` is left out.
    pub fn fit(&mut self, piece: &Piece, kind: &Kind, legend: &Parameters, may_drop: impl Fn(&str) -> bool) -> Fit {
        let (mut parameters, mut left_out) = parameters::of(piece, kind, &self.objects, &mut self.quota);
        let is_optional = |name: &&String| may_drop(name) && !legend.contains_key(*name);
        let mut optional: Vec<String> = parameters.keys().filter(is_optional).cloned().collect();
        parameters.extend(legend.clone());
        while !optional.is_empty() {
            let Some(problem) = self.refusal(kind, &parameters) else { break };
            // The one that the problem names first, or else one that makes a difference to it.
            let innocence = |name: &String| {
                let mut others = parameters.clone();
                others.remove(name);
                let is_same = self.refusal(kind, &others).is_some_and(|other| other.cause == problem.cause);
                (problem.cause.as_str().find(&format!("`{name}`")).unwrap_or(usize::MAX), is_same)
            };
            let name = optional.remove((0..optional.len()).min_by_key(|&at| innocence(&optional[at])).unwrap_or(0));
            parameters.remove(&name);
            left_out.push((name, problem));
        }
        Fit { parameters, left_out }
    }

    /// Why `kind` can't be placed with `parameters`, if it can't.
    pub fn refusal(&self, kind: &Kind, parameters: &Parameters) -> Option<Problem> {
        let parameters = Arc::new(parameters.clone());
        let thing = Thing { parameters, ..Thing::new(kind.name(), Area::of_cell(IVec2::ZERO)) };
        kind.instantiate_alone(&thing, self.terrain, &self.tuning, self.kinds).err()
    }
}
