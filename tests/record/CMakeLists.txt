# Python loads it, and has no runtime for the sanitizers.
set(INDEXLINT_SANITIZE OFF)
add_library(mock-driver SHARED MockDriver.cpp)
indexlint_target(mock-driver)
set_target_properties(mock-driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_link_libraries(mock-driver PRIVATE ${CMAKE_DL_LIBS})

indexlint_python_test(record record_test.py replay_test.py)
