#pragma once

#include <stdexcept>

namespace astarscope {

/// Base of every error whose message is written for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A setting, an argument or the content of a file cannot be used.
class InputError : public Error {
public:
    using Error::Error;
};

/// A search was given a cost that is negative, infinite or NaN.
class BadCost : public InputError {
public:
    using InputError::InputError;
};

/// The system refused to read or write a file.
class FileError : public Error {
public:
    using Error::Error;
};

} // namespace astarscope
