//! Scalars modulo the group order, in constant time. All numbers here are big-endian bytes.

use crate::secret::Mask;

/// The inverse of `scalar` modulo the odd prime `order`, or `None` for a multiple of it. This is
/// the binary extended gcd, run for the most steps that it could need.
pub fn invert(scalar: &[u8], order: &[u8]) -> Option<Vec<u8>> {
    let words = scalar.len().max(order.len()) / 8 + 1;
    let number = |bytes: &[u8]| to_words(bytes, words);
    let modulus = number(order);
    // Throughout, a = u·scalar and b = v·scalar modulo the order, and b is odd.
    let (mut a, mut u) = (number(scalar), number(&[1]));
    let (mut b, mut v) = (modulus.clone(), number(&[]));
    for _ in 0..8 * (scalar.len() + order.len()) {
        let odd = Mask::from_bit(a[0] & 1);
        let smaller = subtract_if(odd, &mut a.clone(), &b);
        swap_if(smaller, &mut a, &mut b);
        swap_if(smaller, &mut u, &mut v);
        subtract_if(odd, &mut a, &b);
        add_if(subtract_if(odd, &mut u, &v), &mut u, &modulus);
        halve(&mut a);
        add_if(Mask::from_bit(u[0] & 1), &mut u, &modulus);
        halve(&mut u);
    }
    b[0] ^= 1;
    let coprime = Mask::is_zero(b.iter().fold(0, |any, word| any | word));
    coprime.reveal().then(|| to_bytes(&v, order.len()))
}

/// Whether `scalar` is less than `order`.
pub fn is_below(scalar: &[u8], order: &[u8]) -> Mask {
    let words = scalar.len().max(order.len()).div_ceil(8);
    subtract_if(Mask::from_bit(1), &mut to_words(scalar, words), &to_words(order, words))
}

/// `scalar` modulo `order`, in as many bytes as that has, by long division.
pub fn reduce(scalar: &[u8], order: &[u8]) -> Vec<u8> {
    let words = order.len() / 8 + 1;
    // A number of fewer bytes than the order is less than it.
    let (high, low) = scalar.split_at(scalar.len().min(order.len() - 1));
    let (mut remainder, modulus) = (to_words(high, words), to_words(order, words));
    for bit in low.iter().flat_map(|byte| (0..8).rev().map(move |place| byte >> place & 1)) {
        let mut below = u64::from(bit);
        for word in &mut remainder {
            (*word, below) = (*word << 1 | below, *word >> 63);
        }
        add_if(subtract_if(Mask::from_bit(1), &mut remainder, &modulus), &mut remainder, &modulus);
    }
    to_bytes(&remainder, order.len())
}

/// 1 + `scalar` modulo one less than the odd `order`, which is never a multiple of it.
pub fn reduce_nonzero(scalar: &[u8], order: &[u8]) -> Vec<u8> {
    let (mut even, words) = (order.to_vec(), order.len().div_ceil(8));
    even[order.len() - 1] -= 1;
    let mut sum = to_words(&reduce(scalar, &even), words);
    add_if(Mask::from_bit(1), &mut sum, &to_words(&[1], words));
    to_bytes(&sum, order.len())
}

/// Least significant word first.
fn to_words(bytes: &[u8], words: usize) -> Vec<u64> {
    let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    bytes.rchunks(8).map(word).chain(std::iter::repeat(0)).take(words).collect()
}

fn to_bytes(words: &[u64], length: usize) -> Vec<u8> {
    let bytes = words.iter().rev().flat_map(|word| word.to_be_bytes());
    bytes.skip(8 * words.len() - length).collect()
}

fn add_if(condition: Mask, a: &mut [u64], b: &[u64]) {
    let mut carry = 0;
    for (a, &b) in a.iter_mut().zip(b) {
        carry = (carry >> 64) + u128::from(*a) + u128::from(condition.select(b, 0));
        *a = carry as u64;
    }
}

/// Returns the borrow.
fn subtract_if(condition: Mask, a: &mut [u64], b: &[u64]) -> Mask {
    let mut borrow = 0;
    for (a, &b) in a.iter_mut().zip(b) {
        borrow = (borrow >> 64) + i128::from(*a) - i128::from(condition.select(b, 0));
        *a = borrow as u64;
    }
    Mask::from_bit((borrow >> 64) as u64 & 1)
}

fn swap_if(condition: Mask, a: &mut [u64], b: &mut [u64]) {
    for (a, b) in a.iter_mut().zip(b) {
        (*a, *b) = (condition.select(*b, *a), condition.select(*a, *b));
    }
}

fn halve(a: &mut [u64]) {
    let mut above = 0;
    for word in a.iter_mut().rev() {
        (*word, above) = (*word >> 1 | above << 63, *word);
    }
}
