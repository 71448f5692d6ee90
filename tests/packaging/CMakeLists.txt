# A user's project. .ci/packaging.sh copies it out of the checkout, and adds readme.cpp from the README.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES CXX)

if(THRONG_URL)
  include(FetchContent)
  FetchContent_Declare(throng GIT_REPOSITORY ${THRONG_URL} GIT_TAG ${THRONG_COMMIT})
  FetchContent_MakeAvailable(throng)
else()
  find_package(throng 0.1 REQUIRED ${THRONG_COMPONENTS})
endif()

add_executable(readme readme.cpp)
target_link_libraries(readme PRIVATE throng::throng)

add_executable(rocks rocks.cpp)
target_link_libraries(rocks PRIVATE throng::geometry)

if(TARGET throng::io)
  add_executable(final_hash final_hash.cpp)
  target_link_libraries(final_hash PRIVATE throng::io)
endif()

if(TARGET throng::mpi)
  add_executable(shared_hash shared_hash.cpp)
  target_link_libraries(shared_hash PRIVATE throng::mpi)
endif()
