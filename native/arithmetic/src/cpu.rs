//! Which kernels this processor runs. `PAIRINGD_PORTABLE=1` asks for the portable ones.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

const KNOWN: u8 = 1;
const ADX: u8 = 2;
#[cfg(target_arch = "x86_64")]
const PCLMUL: u8 = 4;
#[cfg(target_arch = "x86_64")]
const VPCLMUL: u8 = 8;
#[cfg(target_arch = "x86_64")]
const AVX2: u8 = 16;

static FEATURES: AtomicU8 = AtomicU8::new(0);

/// MULX, ADCX and ADOX.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn has_adx() -> bool {
    has(ADX)
}

#[cfg(target_arch = "x86_64")]
pub fn has_avx2() -> bool {
    has(AVX2)
}

/// PCLMULQDQ and SSSE3.
#[cfg(target_arch = "x86_64")]
pub fn has_pclmul() -> bool {
    has(PCLMUL)
}

/// VPCLMULQDQ and AVX2.
#[cfg(target_arch = "x86_64")]
pub fn has_vpclmul() -> bool {
    has(VPCLMUL)
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn has(feature: u8) -> bool {
    FEATURES.load(Relaxed) & feature != 0 || detect() & feature != 0
}

#[cfg(target_arch = "x86_64")]
#[cold]
fn detect() -> u8 {
    use std::arch::is_x86_feature_detected as detected;

    let mut features = FEATURES.load(Relaxed);
    if features == 0 {
        features = KNOWN;
        if std::env::var_os("PAIRINGD_PORTABLE").is_none_or(|value| value != "1") {
            features |= ADX * u8::from(detected!("adx") && detected!("bmi2"));
            features |= AVX2 * u8::from(detected!("avx2"));
            features |= PCLMUL * u8::from(detected!("pclmulqdq") && detected!("ssse3"));
            features |= VPCLMUL * u8::from(detected!("vpclmulqdq") && detected!("avx2"));
        }
        FEATURES.store(features, Relaxed);
    }
    features
}

/// Selects the ADX kernels without asking CPUID: Valgrind runs them, but does not admit to it.
///
/// # Safety
/// The processor must execute MULX, ADCX and ADOX.
#[allow(unsafe_code)]
pub unsafe fn assume_adx() {
    #[cfg(target_arch = "x86_64")]
    detect();
    FEATURES.fetch_or(KNOWN | ADX, Relaxed);
}
