//! The columns of products of signed digits, by one level of Karatsuba's method.
//!
//! A product keeps the multiplier busy and leaves the memory idle, so the sums that the tower
//! multiplies are made on the way in, where they cost next to nothing.
#![allow(unsafe_code)]

use std::{
    mem::MaybeUninit,
    sync::atomic::{Ordering::SeqCst, compiler_fence},
};

use super::{
    array::Double,
    simd::{Multiply32, opaque, splat},
};
use crate::{
    field::lazy::Linear,
    unrolled::{inlined, unrolled},
};

/// The most digits that a factor has.
const MOST: usize = 14;

/// Two numbers: the coefficients of an element of Fp2, or the terms of a sum.
type Two<'a, V, const N: usize> = [&'a [V; N]; 2];
type Room<V, const N: usize> = MaybeUninit<Double<V, N>>;

#[inline(always)]
pub fn product<'a, V: Multiply32, const N: usize, const SQUARE: bool>(
    room: &'a mut Room<V, N>,
    a: &[V; N],
    b: &[V; N],
) -> &'a Double<V, N> {
    let out = &mut *room;
    V::enter(
        #[inline(always)]
        move || {
            // The digits are read afresh, or the optimiser would copy them to the stack.
            let (a_again, b_again) = (opaque(a), opaque(b));
            convolve::<V, N, SQUARE>(
                out,
                #[inline(always)]
                |i| [a[i], b[i]],
                #[inline(always)]
                |i| [a_again[i], b_again[i]],
            );
        },
    );
    // SAFETY: `convolve` fills its room.
    unsafe { room.assume_init_ref() }
}

/// (a0 + a1)(b0 + k·b1), and those two factors. The constant k comes as a function, so that each
/// value has its own code.
#[inline(always)]
pub fn product_of_sums<'a, 'b, V: Multiply32, const N: usize>(
    room: &'a mut Room<V, N>,
    sums: &'b mut MaybeUninit<[[V; N]; 2]>,
    [a0, a1]: Two<'_, V, N>,
    [b0, b1]: Two<'_, V, N>,
    k: impl Fn() -> i64,
) -> (&'a Double<V, N>, &'b [[V; N]; 2]) {
    let (out, kept) = (&mut *room, sums.as_mut_ptr().cast::<V>());
    V::enter(
        #[inline(always)]
        move || {
            convolve::<V, N, false>(
                out,
                #[inline(always)]
                |i| {
                    let (a, b) = (a0[i] + a1[i], b0[i].add_scaled(b1[i], k()));
                    // SAFETY: i is below N.
                    unsafe { (kept.add(i).write_volatile(a), kept.add(N + i).write_volatile(b)) };
                    [a, b]
                },
                // SAFETY: `convolve` asks again only for what it has had.
                #[inline(always)]
                |i| unsafe { [kept.add(i).read_volatile(), kept.add(N + i).read_volatile()] },
            );
        },
    );
    // SAFETY: `convolve` fills its room, and asks for every digit.
    unsafe { (room.assume_init_ref(), sums.assume_init_ref()) }
}

#[inline(always)]
fn plus() -> i64 {
    1
}

/// a0·b0, a1·b1 and (a0 + a1)(b0 + b1).
#[inline(always)]
pub fn three_products<'a, V: Multiply32, const N: usize>(
    rooms: &'a mut [Room<V, N>; 3],
    a: Two<'_, V, N>,
    b: Two<'_, V, N>,
) -> [&'a Double<V, N>; 3] {
    #[inline(never)]
    fn fill<V: Multiply32, const N: usize>(
        [low, high, crossed]: &mut [Room<V, N>; 3],
        a0: &[V; N],
        a1: &[V; N],
        b0: &[V; N],
        b1: &[V; N],
    ) {
        product::<V, N, false>(low, a0, b0);
        product::<V, N, false>(high, a1, b1);
        product_of_sums(crossed, &mut MaybeUninit::uninit(), [a0, a1], [b0, b1], plus);
    }
    fill(rooms, a[0], a[1], b[0], b[1]);
    // SAFETY: `fill` has filled all three.
    rooms.each_ref().map(|room| unsafe { room.assume_init_ref() })
}

/// The same for the sum of two `a` and the sum of two `b`, which come with it.
#[inline(always)]
pub fn three_products_of_sums<'a, 'b, V: Multiply32, const N: usize>(
    rooms: &'a mut [Room<V, N>; 3],
    [real, imaginary]: &'b mut [MaybeUninit<[[V; N]; 2]>; 2],
    a: [Two<'_, V, N>; 2],
    b: [Two<'_, V, N>; 2],
) -> ([&'a Double<V, N>; 3], [Two<'b, V, N>; 2]) {
    let ([low, high, crossed], spare) = (rooms, &mut MaybeUninit::uninit());
    let (low, [a0, b0]) = product_of_sums(low, real, [a[0][0], a[1][0]], [b[0][0], b[1][0]], plus);
    let (high, [a1, b1]) =
        product_of_sums(high, imaginary, [a[0][1], a[1][1]], [b[0][1], b[1][1]], plus);
    let (crossed, _) = product_of_sums(crossed, spare, [a0, a1], [b0, b1], plus);
    ([low, high, crossed], [[a0, a1], [b0, b1]])
}

/// Fills the room. It asks for each pair of `digits` once, and then for each `again`.
///
/// Each of its three products has factors that just fill the registers. The columns are volatile so
/// that they wait in their room, and not on the stack.
#[inline(always)]
fn convolve<V: Multiply32, const N: usize, const SQUARE: bool>(
    room: &mut Room<V, N>,
    digits: impl Fn(usize) -> [V; 2],
    again: impl Fn(usize) -> [V; 2],
) {
    const { assert!(N.is_multiple_of(2) && N <= MOST) }
    let (columns, half) = (room.as_mut_ptr().cast::<V>(), N / 2);
    // SAFETY: every index is below 2N. The first product writes the columns below N, the second
    // those from 3N/2, and the third writes each of the rest before it reads it.
    unsafe {
        let get = inlined!(k => columns.add(k).read_volatile());
        let set = inlined!(k, column => columns.add(k).write_volatile(column));
        halves::<V, N, SQUARE>(&digits, set);
        // The low product's upper half, less the high one's lower half, is needed twice.
        halves::<V, N, SQUARE>(
            #[inline(always)]
            |i| digits(half + i),
            #[inline(always)]
            |k, high| if k < half { set(half + k, get(half + k) - high) } else { set(N + k, high) },
        );
        halves::<V, N, SQUARE>(
            #[inline(always)]
            |i| {
                let ([a, b], [c, d]) = (again(i), again(half + i));
                [a + c, b + d]
            },
            #[inline(always)]
            |k, crossed| {
                let common = get(half + k);
                if k < half {
                    set(N + k, common);
                    set(half + k, crossed - get(k) + common);
                } else {
                    set(half + k, crossed - get(N + k) - common);
                }
            },
        );
    }
}

/// Gives `emit` the N columns of a product of N/2 digits. A square ignores the second factor.
#[inline(always)]
fn halves<V: Multiply32, const N: usize, const SQUARE: bool>(
    digits: impl Fn(usize) -> [V; 2],
    emit: impl Fn(usize, V),
) {
    let (half, mut held) = (N / 2, [[splat::<V>(0); 2]; MOST]);
    unrolled!(k < N => {
        if k < half {
            let [a, b] = digits(k);
            held[k] = if SQUARE { [a.pinned(); 2] } else { [a.pinned(), b.pinned()] };
        }
        emit(k, column::<V, SQUARE>(&held, half, k));
        compiler_fence(SeqCst);
    });
}

#[inline(always)]
fn column<V: Multiply32, const SQUARE: bool>(held: &[[V; 2]; MOST], count: usize, k: usize) -> V {
    let (first, mut sum) = ((k + 1).saturating_sub(count), splat::<V>(0));
    for i in first..if SQUARE { k.div_ceil(2) } else { count.min(k + 1) } {
        sum = sum + held[i][0].multiply(held[k - i][1]);
    }
    if SQUARE {
        sum = sum + sum;
        if k.is_multiple_of(2) {
            sum = sum + held[k / 2][0].multiply(held[k / 2][0]);
        }
    }
    sum
}
