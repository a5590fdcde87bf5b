//! Who may open a pipe, and who made one.

use std::{
    ffi::c_void,
    io,
    os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle},
    ptr::null_mut,
};
use tokio::net::windows::named_pipe::{NamedPipeServer, ServerOptions};
use windows_sys::Win32::{
    Foundation::LocalFree,
    Security::{
        Authorization::{
            ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, GetSecurityInfo,
            SDDL_REVISION_1, SE_KERNEL_OBJECT,
        },
        GetTokenInformation, OWNER_SECURITY_INFORMATION, PSID, SECURITY_ATTRIBUTES, TOKEN_QUERY, TOKEN_USER, TokenUser,
    },
    System::Threading::{GetCurrentProcess, OpenProcessToken},
};

/// Memory that Windows allocated for us.
struct Local(*mut c_void);

impl Drop for Local {
    fn drop(&mut self) {
        // SAFETY: the pointer is null or came from a call that asks for `LocalFree`, and is freed only here.
        unsafe { LocalFree(self.0) };
    }
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `sid` must point at a valid SID.
unsafe fn sid_text(sid: PSID) -> io::Result<String> {
    let mut text = null_mut();
    // SAFETY: on success `text` is a string that ends in a zero, and it is read before it is freed.
    unsafe {
        check(ConvertSidToStringSidW(sid, &mut text))?;
        let _freed = Local(text.cast());
        let units: Vec<u16> = (0..).map(|index| *text.add(index)).take_while(|unit| *unit != 0).collect();
        Ok(String::from_utf16_lossy(&units))
    }
}

fn current_user() -> io::Result<String> {
    // Room for a `TOKEN_USER` and the longest SID, aligned for the former.
    let mut buffer = [0usize; 32];
    let (mut token, mut length) = (null_mut(), size_of_val(&buffer) as u32);
    // SAFETY: the token is ours to close, and on success `buffer` holds a `TOKEN_USER` whose SID lies in it too.
    unsafe {
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token))?;
        let _closed = OwnedHandle::from_raw_handle(token);
        check(GetTokenInformation(token, TokenUser, buffer.as_mut_ptr().cast(), length, &mut length))?;
        sid_text((*buffer.as_ptr().cast::<TOKEN_USER>()).User.Sid)
    }
}

/// A security descriptor that makes the current user the owner, and lets nobody else in.
pub struct OwnerOnly(Local);

impl OwnerOnly {
    pub fn new() -> io::Result<Self> {
        let rules: Vec<u16> = format!("O:{0}D:P(A;;GA;;;{0})\0", current_user()?).encode_utf16().collect();
        let mut descriptor = Local(null_mut());
        // SAFETY: `rules` ends in a zero, and the size may be left out.
        check(unsafe {
            ConvertStringSecurityDescriptorToSecurityDescriptorW(
                rules.as_ptr(),
                SDDL_REVISION_1,
                &mut descriptor.0,
                null_mut(),
            )
        })?;
        Ok(Self(descriptor))
    }

    pub fn create(&self, options: &ServerOptions, name: &str) -> io::Result<NamedPipeServer> {
        let length = size_of::<SECURITY_ATTRIBUTES>() as u32;
        let mut attributes = SECURITY_ATTRIBUTES { nLength: length, lpSecurityDescriptor: self.0.0, bInheritHandle: 0 };
        // SAFETY: the attributes and their descriptor are valid, and outlive the call.
        unsafe { options.create_with_security_attributes_raw(name, (&raw mut attributes).cast()) }
    }
}

/// Whether the current user owns `pipe`.
pub fn is_ours(pipe: &impl AsRawHandle) -> io::Result<bool> {
    let (mut owner, mut descriptor) = (null_mut(), Local(null_mut()));
    let (handle, wanted) = (pipe.as_raw_handle(), OWNER_SECURITY_INFORMATION);
    // SAFETY: the handle is open, and on success `owner` is null or points into `descriptor`, which outlives its use.
    unsafe {
        match GetSecurityInfo(
            handle,
            SE_KERNEL_OBJECT,
            wanted,
            &mut owner,
            null_mut(),
            null_mut(),
            null_mut(),
            &mut descriptor.0,
        ) {
            0 => Ok(!owner.is_null() && sid_text(owner)? == current_user()?),
            code => Err(io::Error::from_raw_os_error(code.cast_signed())),
        }
    }
}
