import{r}from"./bits-B-_Uck56.js";import{H as t,On as n,bn as e,c,d,gn as i,m as l,o,s,un as u}from"./Switches-BT9BFXAH.js";var a=u(),f=t(`
  query ShopPhotos($id: ID!, $after: String) {
    shop(id: $id) {
      id name
      photos(first: 30, after: $after) { edges { cursor node { ...Photo } blog { id title } } pageInfo { ...More } }
    }
  }
`);function p(){let t=l(f,{id:n().id??``});return a.jsx(c,{screen:t,children:({shop:n})=>n?a.jsxs(a.Fragment,{children:[a.jsx(o,{children:n.name}),a.jsx(s,{screen:t,of:n.photos,layout:`gallery`,empty:i(`No photos yet`),children:({cursor:t,node:n,blog:c})=>a.jsx(e,{to:`/blogs/${c.id}`,"aria-label":c.title,children:a.jsx(r,{src:n.small})},t)})]}):a.jsx(d,{})})}export{p as default};