#include "bench/viewer/window/gl.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <throng/error.hpp>

namespace throng::viewer::gl {

void lay_out(GLuint first, std::initializer_list<Attribute> fields, GLuint divisor) {
  const auto size_of = [](Attribute field) { return field.count == 0 ? 4 : 4 * field.count; };
  GLsizei stride = 0;
  for (const Attribute field : fields) stride += size_of(field);
  std::intptr_t offset = 0;
  for (const Attribute field : fields) {
    const auto* place = reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr): as OpenGL wants
    if (field.count == 0) {
      glVertexAttribPointer(first, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride, place);
    } else {
      glVertexAttribPointer(first, field.count, GL_FLOAT, GL_FALSE, stride, place);
    }
    glVertexAttribDivisor(first, divisor);
    glEnableVertexAttribArray(first++);
    offset += size_of(field);
  }
}

Texture texture(GLint format, int width, int height) {
  Texture made;
  glBindTexture(GL_TEXTURE_2D, made);
  const GLenum channels = format == GL_DEPTH_COMPONENT24 ? GL_DEPTH_COMPONENT : GL_RGBA;
  glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, channels, GL_FLOAT, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return made;
}

Framebuffer framebuffer(std::initializer_list<GLuint> colours, GLuint depth) {
  Framebuffer made;
  glBindFramebuffer(GL_FRAMEBUFFER, made);
  std::vector<GLenum> outputs;
  for (const GLuint colour : colours) {
    outputs.push_back(GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(outputs.size()));
    glFramebufferTexture2D(GL_FRAMEBUFFER, outputs.back(), GL_TEXTURE_2D, colour, 0);
  }
  if (outputs.empty()) outputs.push_back(GL_NONE);
  glDrawBuffers(static_cast<GLsizei>(outputs.size()), outputs.data());
  glReadBuffer(outputs[0]);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Error("the graphics driver cannot draw a picture of this size");
  }
  return made;
}

Program::Program(const char* common, const char* vertex, const char* fragment) : name_(glCreateProgram()) {
  std::array<char, 2048> log{};
  std::string messages;
  for (const auto& [stage, source] :
       {std::pair<GLenum, const char*>{GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, fragment}}) {
    const GLuint shader = glCreateShader(stage);
    const std::array parts{common, source};
    glShaderSource(shader, parts.size(), parts.data(), nullptr);
    glCompileShader(shader);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    messages += log.data();
    glAttachShader(name_, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(name_);
  GLint linked = GL_FALSE;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked == GL_TRUE) return;
  glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
  glDeleteProgram(name_);
  throw Error("the graphics driver refused a shader: " + messages + log.data());
}

void Program::bind(const char* uniform, GLuint unit, const Texture& image) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, image);
  glUniform1i(find(uniform), static_cast<GLint>(unit));
}

}  // namespace throng::viewer::gl
