//! A yardstick for η_T on ss1223, which no maintained library computes: OpenSSL doing as many
//! field multiplications as one pairing has, and nothing else.

use std::{
    ffi::{c_int, c_void},
    ptr::null_mut,
};

use crate::{clock::timed, request::Request};

const MULTIPLICATIONS: usize = 4340;
/// z¹²²³ + z²⁵⁵ + 1, as OpenSSL lists exponents.
const MODULUS: [c_int; 4] = [1223, 255, 0, -1];
const FIELD_BYTES: usize = 153;

#[link(name = "crypto")]
unsafe extern "C" {
    fn BN_CTX_new() -> *mut c_void;
    fn BN_CTX_free(context: *mut c_void);
    fn BN_bin2bn(bytes: *const u8, length: c_int, reused: *mut c_void) -> *mut c_void;
    fn BN_free(number: *mut c_void);
    fn BN_GF2m_mod_mul_arr(
        product: *mut c_void,
        a: *const c_void,
        b: *const c_void,
        modulus: *const c_int,
        context: *mut c_void,
    ) -> c_int;
}

/// The seconds that it takes to multiply each pair's abscissas that many times over.
pub fn multiply_as_for(request: &Request) -> f64 {
    let multiply = |&(i, j): &(usize, usize)| {
        let abscissas = [&request.g1[i], &request.g2[j]].map(|point| &point[1..=FIELD_BYTES]);
        // SAFETY: the slices have the stated length, and the modulus its end mark. The product
        // may be an operand. Each object is checked, and freed once after its last use.
        unsafe {
            let context = BN_CTX_new();
            let [a, b] = abscissas.map(|x| BN_bin2bn(x.as_ptr(), FIELD_BYTES as c_int, null_mut()));
            assert!(!context.is_null() && !a.is_null() && !b.is_null());
            for _ in 0..MULTIPLICATIONS {
                assert_eq!(BN_GF2m_mod_mul_arr(a, a, b, MODULUS.as_ptr(), context), 1);
            }
            BN_free(a);
            BN_free(b);
            BN_CTX_free(context);
        }
    };
    timed(|| request.items.iter().flatten().for_each(multiply)).0
}
