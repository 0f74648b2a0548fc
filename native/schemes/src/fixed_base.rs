//! Points and values that are multiplied again and again.

use std::sync::{
    LazyLock, OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use pairingd_arithmetic::{
    multiples::{FixedBase, FixedPowers, Powers, WORTH_A_TABLE},
    pairing::{Checked, Gt, PairingCurve},
};

use crate::{
    Scalar, bls,
    points::{self, GroupPoint},
};

/// The generator G of BLS12-381's first group.
pub static GENERATOR: LazyLock<Base<bls::G1>> = LazyLock::new(|| Base::new(points::generator()));

/// A table that is made once its uses, in one batch or in many, would have paid for it.
struct LazyTable<T> {
    uses: AtomicUsize,
    table: OnceLock<T>,
}

impl<T> LazyTable<T> {
    fn new() -> Self {
        Self { uses: AtomicUsize::new(0), table: OnceLock::new() }
    }

    fn get(&self, uses: usize, make: impl FnOnce() -> T) -> Option<&T> {
        let pays = || self.uses.fetch_add(uses, Relaxed) + uses >= WORTH_A_TABLE;
        self.table.get().or_else(|| pays().then(|| self.table.get_or_init(make)))
    }
}

/// A point, and its table.
pub struct Base<P> {
    pub(crate) point: Checked<P>,
    table: LazyTable<FixedBase<P>>,
}

impl<P: GroupPoint> Base<P> {
    /// With no table yet.
    pub fn new(point: Checked<P>) -> Self {
        Self { point, table: LazyTable::new() }
    }

    /// As [`points::multiples`].
    pub fn multiples<S: PairingCurve>(&self, scalars: &[Scalar<S>]) -> Vec<Checked<P>> {
        let Some(table) = self.table.get(scalars.len(), || self.point.point().fixed_base()) else {
            return points::multiples(&self.point, scalars);
        };
        let multipliers: Vec<_> = scalars.iter().map(Scalar::multiplier::<P>).collect();
        points::finite(table(&multipliers.iter().collect::<Vec<_>>()))
    }
}

/// A value of the pairing `S`, and its table.
pub(crate) struct BaseValue<S: Powers> {
    pub value: Gt<S::Target>,
    table: LazyTable<FixedPowers<S::Target>>,
}

impl<S: Powers> BaseValue<S> {
    pub fn new(value: Gt<S::Target>) -> Self {
        Self { value, table: LazyTable::new() }
    }

    /// The value to the power of each scalar.
    pub fn powers(&self, scalars: &[Scalar<S>]) -> Vec<Gt<S::Target>> {
        let exponent = |scalar: &Scalar<S>| S::exponent(scalar.to_bytes().expose());
        let exponents: Vec<_> = scalars.iter().map(exponent).collect();
        match self.table.get(scalars.len(), || S::fixed_base(&self.value)) {
            Some(table) => table(&exponents.iter().collect::<Vec<_>>()),
            None => S::powers(&exponents.iter().map(|by| (self.value, by)).collect::<Vec<_>>()),
        }
    }
}
