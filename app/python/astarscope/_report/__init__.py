"""The HTML report. The C++ profiler decides what it says, Plotly draws it, and Jinja sets it out."""
