//! Between separate values and the lanes of one.

use crate::tower::{Fp2, Fp12, Line};

/// Holds a `T` in each of its lanes. A field in 64-bit words holds itself, in one lane.
pub trait Gather<T: 'static>: Sized + 'static {
    /// How many lanes it has.
    const WIDTH: usize;

    /// From the value for each lane. The function is an object, so that this is compiled only once.
    fn gather<'a>(lane: &dyn Fn(usize) -> &'a T) -> Self;
    /// The value in each lane.
    fn scatter(&self) -> Vec<T>;
    /// Takes each lane from the source given for it. The choice shows in the time taken.
    fn pick<'a>(source: impl Fn(usize) -> &'a Self) -> Self;

    /// The same value in every lane.
    fn splat(value: &T) -> Self {
        Self::gather(&|_| value)
    }

    /// Fills as many vectors as it takes. The last value is repeated to fill the last one.
    fn pack(values: &[T]) -> Vec<Self> {
        let vector = |group: &[T]| Self::gather(&|lane| &group[lane.min(group.len() - 1)]);
        values.chunks(Self::WIDTH).map(vector).collect()
    }

    /// Undoes [`Gather::pack`], given how many values there were.
    fn unpack(vectors: &[Self], count: usize) -> Vec<T> {
        let mut values = Vec::with_capacity(vectors.len() * Self::WIDTH);
        for vector in vectors {
            values.append(&mut vector.scatter());
        }
        values.truncate(count);
        values
    }
}

/// The two halves of [`Gather::gather`] in Fp. The first is cheap, and leaves out a constant
/// factor. Many loaded values that are multiplied by one element need only that one corrected.
pub trait Load<T: 'static>: Gather<T> {
    /// Good only as a factor, of weight 2.
    fn load<'a>(lane: impl Fn(usize) -> &'a T) -> Self;
    /// Multiplies by the constant.
    fn corrected(&self) -> Self;
    /// In each lane, the element whose digits are all the highest, or all the lowest.
    fn extreme(highest: impl Fn(usize) -> bool) -> Self;
}

/// Implements both traits for a field that holds itself.
macro_rules! one_lane {
    ([$($generics:tt)*] $field:ty) => {
        impl<$($generics)*> $crate::kernels::gather::Gather<Self> for $field {
            const WIDTH: usize = 1;

            fn gather<'a>(lane: &dyn Fn(usize) -> &'a Self) -> Self {
                *lane(0)
            }

            fn scatter(&self) -> Vec<Self> {
                vec![*self]
            }

            fn pick<'a>(source: impl Fn(usize) -> &'a Self) -> Self {
                *source(0)
            }
        }

        impl<$($generics)*> $crate::kernels::gather::Load<Self> for $field {
            fn load<'a>(lane: impl Fn(usize) -> &'a Self) -> Self {
                *lane(0)
            }

            fn corrected(&self) -> Self {
                *self
            }

            fn extreme(highest: impl Fn(usize) -> bool) -> Self {
                if highest(0) { Self::ONE.neg() } else { Self::ZERO }
            }
        }
    };
}
pub(crate) use one_lane;

/// The body of a [`Gather`] for a struct, from that of its fields.
macro_rules! gather_fields {
    ($target:ty, $constructor:ident { $($field:ident),+ }) => {
        fn gather<'a>(lane: &dyn Fn(usize) -> &'a $target) -> Self {
            Self { $($field: Gather::gather(&|i| &lane(i).$field)),+ }
        }

        fn scatter(&self) -> Vec<$target> {
            $(let $field = self.$field.scatter();)+
            (0..<Self as Gather<$target>>::WIDTH).map(|lane| $constructor { $($field: $field[lane]),+ }).collect()
        }

        fn pick<'a>(source: impl Fn(usize) -> &'a Self) -> Self {
            Self { $($field: Gather::pick(|i| &source(i).$field)),+ }
        }
    };
}
pub(crate) use gather_fields;

impl<F: Gather<T>, T: Copy + 'static> Gather<Fp2<T>> for Fp2<F> {
    const WIDTH: usize = F::WIDTH;
    gather_fields!(Fp2<T>, Fp2 { c0, c1 });
}

impl<F: Gather<T>, T: Copy + 'static> Gather<Line<T>> for Line<F> {
    const WIDTH: usize = F::WIDTH;
    gather_fields!(Line<T>, Line { slope, offset });
}

impl<F: Gather<T>, T: Copy + 'static> Gather<Fp12<T>> for Fp12<F> {
    const WIDTH: usize = F::WIDTH;

    fn gather<'a>(lane: &dyn Fn(usize) -> &'a Fp12<T>) -> Self {
        Fp12::from_fn(|i| Fp2::gather(&|index| lane(index).at(i)))
    }

    fn scatter(&self) -> Vec<Fp12<T>> {
        let lanes: Vec<_> = (0..6).map(|i| self.at(i).scatter()).collect();
        (0..F::WIDTH).map(|lane| Fp12::from_fn(|i| lanes[i][lane])).collect()
    }

    fn pick<'a>(source: impl Fn(usize) -> &'a Self) -> Self {
        Fp12::from_fn(|i| Fp2::pick(|index| source(index).at(i)))
    }
}
